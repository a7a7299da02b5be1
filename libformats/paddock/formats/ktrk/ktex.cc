// KTEX is a table of names over a list of images, which names may share. It is shown as an archive of TGAs, so that
// textures are found in it as in any folder. See docs/formats/ktrk.md.
#include "paddock/formats/ktrk/ktex.h"

#include "paddock/formats/ktrk/ktrk.h"
#include "paddock/images/codecs.h"
#include "paddock/io/cursor.h"

namespace paddock::ktrk {
namespace {

constexpr std::uint32_t kVersion = 2;
constexpr std::size_t kKeyBytes = 112;
constexpr std::uint32_t kLongestSide = 4096;
constexpr std::uint32_t kMasked = 1;
constexpr std::uint32_t kHasAlpha = 2;
constexpr std::size_t kTgaHeaderBytes = 18;

struct StoredImage {
  std::uint32_t width = 0, height = 0, flags = 0;
  ByteView colors, mask, alpha;
};

StoredImage read_image(Cursor& in) {
  const Cursor start = in;
  StoredImage image{in.u32("width"), in.u32("height"), in.u32("flags")};
  if (std::min(image.width, image.height) == 0 || std::max(image.width, image.height) > kLongestSide) {
    start.fail(fmt::format("an image of {} x {} is outside 1 to {}", image.width, image.height, kLongestSide));
  }
  const std::size_t texels = std::size_t{image.width} * image.height;
  image.colors = in.bytes(2 * texels, "texels");
  image.mask = in.bytes((texels + 7) / 8, "a coverage mask");
  if (image.flags & kHasAlpha) image.alpha = in.bytes(texels, "an alpha plane");
  return image;
}

Pixels decode(const StoredImage& image) {
  Pixels pixels(image.width, image.height);
  for (std::size_t i = 0; i < pixels.texels.size(); ++i) {
    const unsigned rgb565 = image.colors[2 * i] | image.colors[2 * i + 1] << 8;
    const auto widen = [](unsigned value, int bits) {
      return static_cast<std::uint8_t>(value << (8 - bits) | value >> (2 * bits - 8));
    };
    const bool covered = !(image.flags & kMasked) || (image.mask[i / 8] >> (i % 8) & 1) != 0;
    pixels.texels[i] = {widen(rgb565 >> 11, 5), widen(rgb565 >> 5 & 63, 6), widen(rgb565 & 31, 5),
                        image.alpha.empty() ? static_cast<std::uint8_t>(covered ? 255 : 0) : image.alpha[i]};
  }
  return pixels;
}

class KtexArchive final : public Archive {
 public:
  explicit KtexArchive(const Source& source)
      : Archive(source.name()), bytes_(unwrap(source.read_all(), "KTXZ", name())) {
    Cursor in(name(), bytes_);
    in.expect("KTEX", "a KTEX file");
    const Cursor header = in;
    if (const std::uint32_t version = in.u32("version"); version != kVersion) {
      header.fail(fmt::format("KTEX version {} is not supported; {} is", version, kVersion));
    }
    const std::size_t entry_count = in.count(kKeyBytes + 4, "entry count");
    const std::size_t image_count = in.count(15, "image count");
    Cursor table = in.take(entry_count * (kKeyBytes + 4), "the entries");
    while (images_.size() < image_count) images_.push_back(read_image(in));
    in.expect_end("the last image");

    while (!table.at_end()) {
      const std::string key = padded_name(table.bytes(kKeyBytes, "a key"));
      const Cursor place = table;
      const std::uint32_t index = image_of_entry_.emplace_back(table.u32("an image's index"));
      if (index >= images_.size()) place.fail(fmt::format("\"{}\" names image {} of {}", key, index, images_.size()));
      add_entry(Entry::at(key + ".tga", kTgaHeaderBytes + 2 * images_[index].colors.size()));
    }
  }

  Bytes read(std::size_t index) const override { return encode_tga(decode(images_[image_of_entry_[index]])); }
  Facts facts() const override { return {{"version", std::to_string(kVersion)}, {"images", as_fact(images_.size())}}; }

 private:
  Bytes bytes_;
  std::vector<StoredImage> images_;
  std::vector<std::uint32_t> image_of_entry_;
};

}  // namespace

ArchivePtr open_ktex(const SourcePtr& source) { return std::make_shared<KtexArchive>(*source); }

const Format kKtexFormat{
    .name = "KTEX",
    .detect = [](const Probe& probe) { return starts_with(probe.head, "KTEX") || starts_with(probe.head, "KTXZ"); },
    .own_extensions = "ktex ktxz",
    .open = [](const SourcePtr& source, const std::string&, const ReadOptions&) { return open_ktex(source); },
};

}  // namespace paddock::ktrk
