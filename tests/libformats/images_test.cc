#include <atomic>
#include <thread>

#include "paddock/formats/ktrk/ktex.h"
#include "paddock/games/kartrider/skin.h"
#include "paddock/images/codecs.h"
#include "paddock/images/image_file.h"
#include "support/support.h"

namespace paddock::test {
namespace {

Pixels gradient() {
  Pixels pixels(9, 5);
  for (std::size_t i = 0; i < pixels.texels.size(); ++i)
    pixels.texels[i] = {static_cast<std::uint8_t>(i * 5), 40, 200, static_cast<std::uint8_t>(255 - i)};
  return pixels;
}

/// A 4 x 4 DDS whose one block is given by hand.
Pixels decode_block(DdsFormat format, const Bytes& block) {
  Bytes file = encode_dds(Pixels(4, 4), format);
  std::ranges::copy(block, file.begin() + 128);
  return decode_image(file, "f");
}

TEST(Dds, Dxt1HasTwoPalettes) {
  const Pixels four = decode_block(DdsFormat::dxt1, {0x00, 0xF8, 0x1F, 0x00, 0xE4, 0, 0, 0});
  EXPECT_THAT(std::span(four.texels).first(4),
              ElementsAre(Rgba{255, 0, 0, 255}, Rgba{0, 0, 255, 255}, Rgba{170, 0, 85, 255}, Rgba{85, 0, 170, 255}));
  const Pixels three = decode_block(DdsFormat::dxt1, {0x1F, 0x00, 0x00, 0xF8, 0xE4, 0, 0, 0});
  EXPECT_EQ(three.texels[2], (Rgba{127, 0, 127, 255}));
  EXPECT_EQ(three.texels[3], (Rgba{0, 0, 0, 0}));
}

TEST(Dds, Dxt3AndDxt5CarryAlphaAndNeverTheThreeColourPalette) {
  const Pixels dxt3 = decode_block(DdsFormat::dxt3, {0x2F, 0, 0, 0, 0, 0, 0, 0, 0x1F, 0x00, 0x00, 0xF8, 0x0F, 0, 0, 0});
  EXPECT_EQ(dxt3.texels[1], (Rgba{170, 0, 85, 34}));
  EXPECT_EQ(decode_block(DdsFormat::dxt5, {210, 0, 0x02, 0, 0, 0, 0, 0}).texels[0][3], 180);
  EXPECT_EQ(decode_block(DdsFormat::dxt5, {0, 10, 0x07, 0, 0, 0, 0, 0}).texels[0][3], 255);
}

TEST(Dds, PlainTexelsFollowTheirMasks) {
  Bytes file = encode_dds(Pixels(1, 1), DdsFormat::plain);
  const std::array<std::uint32_t, 5> rgb565{16, 0xF800, 0x07E0, 0x001F, 0};
  std::ranges::copy(raw_bytes(rgb565), file.begin() + 88);
  file[128] = 0x10;
  file[129] = 0xF8;
  EXPECT_EQ(decode_image(file, "f").texels[0], (Rgba{255, 0, 132, 255}));
}

TEST(Images, LosslessFormatsKeepEveryTexel) {
  for (const Bytes& file : {encode_png(gradient()), encode_tga(gradient()), encode_dds(gradient(), DdsFormat::plain)}) {
    EXPECT_EQ(decode_image(file, "f"), gradient());
  }
}

TEST(Images, BottomUpBmpAndRunLengthTgaComeOutTopFirst) {
  Bytes bmp{'B', 'M', 62, 0, 0, 0, 0, 0, 0, 0, 54, 0, 0, 0, 40, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 1, 0, 24, 0};
  bmp.resize(54);
  bmp.insert(bmp.end(), {255, 0, 0, 0, 0, 0, 255, 0});
  const Bytes tga{0, 0, 10, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 2, 0, 24, 0, 0x80, 255, 0, 0, 0x80, 0, 0, 255};
  for (const Bytes& file : {bmp, tga})
    EXPECT_THAT(decode_image(file, "f").texels, ElementsAre(Rgba{255, 0, 0, 255}, Rgba{0, 0, 255, 255}));
}

TEST(Images, AGifIsToldByItsContent) {
  EXPECT_THAT(decode_image(Bytes{71, 73, 70, 56, 55, 97, 1, 0, 1, 0, 129, 0, 0, 10, 20, 30, 0, 0, 0, 0, 0, 0,
                                 0,  0,  0,  44, 0,  0,  0, 0, 1, 0, 1,   0, 0, 8,  4,  0,  1, 4, 4, 0, 59},
                           "a.jpg")
                  .texels,
              ElementsAre(Rgba{10, 20, 30, 255}));
}

TEST(Images, AFileCutShortIsRefused) {
  const auto decode = [](ByteView part) { decode_image(part, "f"); };
  expect_every_truncation_fails(encode_dds(gradient(), DdsFormat::dxt5), decode);
  expect_every_truncation_fails(encode_tga(gradient()), decode);
  for (const Bytes& file : {encode_png(gradient()), encode_jpeg(gradient(), 95)}) {
    EXPECT_THAT(error_of([&] { decode(ByteView(file).first(file.size() - 30)); }), HasSubstr("damaged"));
  }
}

TEST(Images, AHugeSizeIsRefusedBeforeAllocating) {
  Bytes file = encode_tga(gradient());
  std::fill_n(file.begin() + 12, 4, 0x7F);
  EXPECT_THAT(error_of([&] { decode_image(file, "f"); }), HasSubstr("past the limit"));
}

TEST(Images, SamplesGiveTheirPixels) {
  REQUIRE_SAMPLES();
  std::vector<fs::path> images = files_under(samples_dir() / "kartrider/real", ".dds");
  for (const fs::path& png : files_under(samples_dir() / "kartrider/real", ".png")) images.push_back(png);
  EXPECT_GE(images.size(), 5U);
  for (const fs::path& image : images) {
    EXPECT_EQ(sha256_hex(raw_bytes(decode_image(read_file(image), "f").texels)),
              read_json(image.string() + ".expected.json")["rgba_sha256"]);
  }
}

TEST(ImageStore, MakesEachImageOnceAndPassesPngAndJpegThrough) {
  std::atomic<int> made = 0;
  const Bytes jpeg = encode_jpeg(gradient(), 50);
  const std::array jobs{ImageJob{"a", "a", [&] { return ++made, read_picture(jpeg, "a"); }},
                        ImageJob{"b", "b", [&] { return ++made, read_picture(encode_tga(gradient()), "b"); }},
                        ImageJob{"c", "c", [&] {
                                   return ++made, read_picture({1, 2}, "c");
                                 }}};
  ImageStore store(ImageNeed::files);
  std::jthread other([&] { store.load(jobs); });
  const std::vector<ImageResult> results = store.load(jobs);
  other.join();
  EXPECT_EQ(made, 3);
  EXPECT_EQ(results[0].image->file, jpeg);
  EXPECT_EQ(decode_png(results[1].image->file, "f"), gradient());
  EXPECT_THAT(results[2].failure.value().what(), HasSubstr("c+0x0: not a PNG"));
}

TEST(KartSkin, LiesOverThePaintAndLosesItsKeyColours) {
  Pixels skin(6, 1);
  skin.texels = {{9, 9, 9, 0},       {200, 100, 0, 255}, {0, 0, 0, 128},
                 {255, 0, 255, 255}, {0, 255, 255, 255}, {0, 0, 255, 255}};
  const Rgba paint{20, 200, 100, 255};
  EXPECT_THAT(
      kartrider::paint_skin(skin, Pixels(1, 1), {paint}, /*has_plate=*/true).texels,
      ElementsAre(paint, Rgba{200, 100, 0, 255}, Rgba{10, 100, 50, 255}, paint, paint, Rgba{236, 236, 228, 255}));
}

TEST(Ktex, BothFormsGiveTheirImagesByKey) {
  for (const std::string name : {"tiny.ktex", "tiny.ktxz"}) {
    const Bytes bytes = read_file(kTestData / "kartrider" / name);
    const ArchivePtr table = ktrk::open_ktex(memory_source("f", bytes));
    ASSERT_EQ(table->entries().size(), 3U);
    EXPECT_THAT(table->entries()[1].path, ElementsAre("kart", "k.tga"));
    EXPECT_EQ(table->read(1).size(), table->entries()[1].size);
    EXPECT_EQ(table->read(2), table->read(0));
    EXPECT_THAT(decode_image(table->read(0), "f").texels,
                ElementsAre(Rgba{255, 0, 0, 255}, Rgba{0, 255, 0, 255}, Rgba{0, 0, 255, 255}, Rgba{255, 255, 255, 0}));
    expect_every_truncation_fails(bytes, [](ByteView part) { ktrk::open_ktex(memory_source("f", to_bytes(part))); });
  }
}

}  // namespace
}  // namespace paddock::test
