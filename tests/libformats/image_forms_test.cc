#include <squish.h>

#include <random>

#include "paddock/images/codecs.h"
#include "paddock/images/image_file.h"
#include "support/models.h"
#include "support/support.h"

namespace paddock::test {
namespace {

constexpr Rgba kRed{255, 0, 0, 255};
constexpr Rgba kBlue{0, 0, 255, 255};

Bytes texture_file(const std::string& name) {
  return read_file(files_under(kOrdinaryFiles / "textures", "/" + name).at(0));
}
Pixels texture_named(const std::string& name) { return decode_image(texture_file(name), name); }
std::vector<Rgba> first_two(const std::string& name) {
  const Pixels pixels = texture_named(name);
  return {pixels.at(0, 0), pixels.at(1, 0)};
}

TEST(ImageForms, AllOfTheseBeginRedAndBlue) {
  for (const char* name : {"rle4.bmp", "rle8.bmp", "gap.bmp", "v3.bmp", "right.tga", "first.tga", "spare.tga",
                           "bits8.tga", "nobits.tga", "dxt2.dds", "dxt4.dds", "p8.dds", "code21.dds", "noclear.gif"})
    EXPECT_THAT(first_two(name), ElementsAre(kRed, kBlue)) << name;
  EXPECT_EQ(first_two("skin.pcx")[0], kRed);
}

TEST(ImageForms, PalettesGreysAndAlphasAreAsStored) {
  EXPECT_THAT(first_two("os2.bmp"), ElementsAre(Rgba{255, 255, 255, 255}, Rgba{252, 252, 252, 255}));
  for (const char* name : {"highmask.dds", "redmask.dds"})
    EXPECT_THAT(first_two(name), ElementsAre(Rgba{128, 128, 128, 255}, Rgba{255, 255, 255, 255})) << name;
  const auto alphas = [](const char* name) { return std::array{first_two(name)[0][3], first_two(name)[1][3]}; };
  EXPECT_THAT(alphas("a8.dds"), ElementsAre(128, 255));
  EXPECT_THAT(alphas("alpha1.tga"), ::testing::UnorderedElementsAre(0, 255));
  EXPECT_THAT(alphas("margin.gif"), ElementsAre(255, 0));
}

TEST(ImageForms, BlocksDecodeAsLibsquishHasThem) {
  std::mt19937 random(3);
  for (const auto& [format, flags] : {std::pair{DdsFormat::dxt1, squish::kDxt1},
                                      {DdsFormat::dxt3, squish::kDxt3},
                                      {DdsFormat::dxt5, squish::kDxt5}}) {
    constexpr std::size_t kHeader = 128;
    Pixels expected(61, 62);
    Bytes file = encode_dds(expected, format);
    for (std::size_t i = kHeader; i < file.size(); ++i) file[i] = static_cast<std::uint8_t>(random());
    squish::DecompressImage(expected.data(), 61, 62, &file[kHeader], flags);
    EXPECT_TRUE(decode_dds(file, "noise.dds") == expected) << flags;
  }
}

TEST(ImageForms, LibpngReadsOurPngsOfNoiseAndOfOneTexel) {
  std::mt19937 random(4);
  for (const std::uint32_t side : {1, 2, 67, 700}) {
    for (const std::uint32_t opaque : {0U, 0xFF000000U}) {
      Pixels pixels(side, side + side / 3);
      for (Rgba& texel : pixels.texels) texel = std::bit_cast<Rgba>(static_cast<std::uint32_t>(random()) | opaque);
      EXPECT_TRUE(decode_png(encode_png(pixels), "noise.png") == pixels) << side;
    }
  }
}

TEST(ImageForms, AGifGoesOnWithAFullTable) {
  EXPECT_EQ(share_of(texture_named("noclear.gif"), [](Rgba texel) { return texel == kRed || texel == kBlue; }), 1);
}

TEST(ImageForms, AJpegIsDamagedOnlyIfPixelsAreLost) {
  const Pixels whole = texture_named("noend.jpg");
  EXPECT_EQ(whole.width, 32U);
  EXPECT_GT(whole.at(31, 31)[0], whole.at(0, 0)[0]);
  EXPECT_EQ(texture_named("short.jpg").at(20, 20), whole.at(20, 20));
  EXPECT_THAT(error_of([] { texture_named("badhuff.jpg"); }), HasSubstr("damaged JPEG"));
  const Rgba inked = texture_named("cmyk.jpg").at(0, 0);
  EXPECT_THAT(vec3(inked[0], inked[1], inked[2]), IsNear(vec3(255, 0, 0), 4));
  // Viewers may not be so lenient, so these are not passed through.
  for (const char* name : {"cmyk.jpg", "noend.jpg"})
    EXPECT_THAT(read_picture(texture_file(name), name).original, IsEmpty());
}

TEST(ImageForms, OneThatIsNotReadIsNeitherDamagedNorMissing) {
  Bytes file = encode_dds(Pixels(4, 4), DdsFormat::dxt5);
  std::ranges::copy(std::string_view("DX10"), file.begin() + 84);
  EXPECT_THROW(decode_image(file, "f"), UnknownImage);
  const TempDir dir;
  dir.put("a.dds", file);
  dir.put("wood.tif", "II*");
  const Outcome outcome = paddock({"export", dir.put("m.3ds", model_using({"WOOD.TIF"})), "-o", dir / "out"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(paddock({"check", dir / "a.dds", dir / "m.3ds"}).status, 0);
  EXPECT_THAT(outcome.err, ::testing::AllOf(HasSubstr("cannot be read"), Not(HasSubstr("not found"))));
}

}  // namespace
}  // namespace paddock::test
