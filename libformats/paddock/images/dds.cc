#include <squish.h>

#include "paddock/base/text.h"
#include "paddock/images/codecs.h"
#include "paddock/io/byte_writer.h"
#include "paddock/io/cursor.h"

namespace paddock {
namespace {

constexpr std::uint32_t kHasAlpha = 0x1;
constexpr std::uint32_t kCompressed = 0x4;
constexpr std::uint32_t kPlainRgb = 0x40;
constexpr std::uint32_t kLuminance = 0x20000;

constexpr std::array<std::string_view, 3> kFourCcs{"DXT1", "DXT3", "DXT5"};
constexpr std::array<int, 3> kSquishFormats{squish::kDxt1, squish::kDxt3, squish::kDxt5};

Pixels read_blocks(Cursor& in, std::uint32_t width, std::uint32_t height, int format) {
  const std::size_t block_bytes = format == squish::kDxt1 ? 8 : 16;
  const std::uint8_t* block = in.bytes(block_bytes * ((width + 3) / 4) * ((height + 3) / 4), "the image").data();
  Pixels pixels(width, height);
  for (std::uint32_t y = 0; y < height; y += 4) {
    for (std::uint32_t x = 0; x < width; x += 4, block += block_bytes) {
      std::array<Rgba, 16> texels;
      squish::Decompress(reinterpret_cast<squish::u8*>(texels.data()), block, format);
      for (std::uint32_t row = 0; row < std::min(4U, height - y); ++row) {
        std::copy_n(&texels[row * 4], std::min(4U, width - x), &pixels.at(x, y + row));
      }
    }
  }
  return pixels;
}

/// The bits under `mask`, widened to eight by repeating them.
std::uint8_t channel(std::uint32_t texel, std::uint32_t mask) {
  if (mask == 0) return 0;
  const int shift = std::countr_zero(mask);
  const int bits = std::bit_width(mask >> shift);
  std::uint32_t value = ((texel & mask) >> shift) << (32 - bits);
  for (int filled = bits; filled < 8; filled *= 2) value |= value >> filled;
  return static_cast<std::uint8_t>(value >> 24);
}

Pixels read_plain(Cursor& in, std::uint32_t width, std::uint32_t height, std::size_t texel_bytes,
                  const std::vector<std::uint32_t>& masks) {
  const std::uint8_t* next = in.bytes(texel_bytes * width * height, "the image").data();
  Pixels pixels(width, height);
  for (Rgba& out : pixels.texels) {
    std::uint32_t texel = 0;
    std::memcpy(&texel, next, texel_bytes);
    next += texel_bytes;
    out = {channel(texel, masks[0]), channel(texel, masks[1]), channel(texel, masks[2]),
           masks[3] ? channel(texel, masks[3]) : std::uint8_t{255}};
  }
  return pixels;
}

}  // namespace

bool is_dds(ByteView head) { return starts_with(head, "DDS |"); }

Pixels decode_dds(ByteView bytes, std::string_view file) {
  Cursor in(file, bytes);
  in.expect("DDS ", "a DDS image");
  Cursor header = in.take(124, "the header");
  header.skip(8, "size and flags");
  const std::uint32_t height = header.u32("height");
  const std::uint32_t width = header.u32("width");
  check_image_size(width, height, file);
  header.skip(60, "pitch, levels and reserved words");
  const Cursor format = header;
  const std::uint32_t flags = header.u32("format flags");
  const std::string_view four_cc = as_text(header.bytes(4, "compression"));
  const std::uint32_t bits = header.u32("bits per texel");
  auto masks = header.array<std::uint32_t>(4, "masks");

  if (flags & kCompressed) {
    const auto* const known = std::ranges::find(kFourCcs, four_cc);
    if (known == kFourCcs.end()) {
      format.fail(fmt::format("DDS compression \"{}\" is not supported; DXT1, DXT3 and DXT5 are", printable(four_cc)));
    }
    return read_blocks(in, width, height, kSquishFormats.at(known - kFourCcs.begin()));
  }
  if (!(flags & (kPlainRgb | kLuminance)) || bits == 0 || bits > 32 || bits % 8 != 0) {
    format.fail(fmt::format("a DDS with format flags {:#x} and {} bits is not supported", flags, bits));
  }
  if (flags & kLuminance) masks[1] = masks[2] = masks[0];
  if (!(flags & kHasAlpha)) masks[3] = 0;
  return read_plain(in, width, height, bits / 8, masks);
}

Bytes encode_dds(const Pixels& pixels, DdsFormat format) {
  constexpr std::uint32_t kRequiredFields = 0x1007;
  constexpr std::uint32_t kTextureCap = 0x1000;
  const bool plain = format == DdsFormat::plain;
  ByteWriter out;
  out.text("DDS ");
  for (const std::uint32_t word : {124U, kRequiredFields, pixels.height, pixels.width}) out.u32(word);
  out.zeros(56);
  out.u32(32);
  if (plain) {
    for (const std::uint32_t word : {kPlainRgb | kHasAlpha, 0U, 32U, 0xFFU, 0xFF00U, 0xFF0000U, 0xFF000000U})
      out.u32(word);
  } else {
    out.u32(kCompressed);
    out.text(kFourCcs.at(static_cast<std::size_t>(format)));
    out.zeros(20);
  }
  out.u32(kTextureCap);
  out.zeros(16);
  if (plain) {
    out.bytes(raw_bytes(pixels.texels));
    return out.take();
  }
  const int flags = kSquishFormats.at(static_cast<std::size_t>(format)) | squish::kColourRangeFit;
  for (std::uint32_t y = 0; y < pixels.height; y += 4) {
    for (std::uint32_t x = 0; x < pixels.width; x += 4) {
      std::array<Rgba, 16> texels;
      for (std::uint32_t i = 0; i < texels.size(); ++i) {
        texels[i] = pixels.at(std::min(x + i % 4, pixels.width - 1), std::min(y + i / 4, pixels.height - 1));
      }
      std::array<std::uint8_t, 16> block{};
      squish::Compress(raw_bytes(texels).data(), block.data(), flags);
      out.bytes(ByteView(block).first(format == DdsFormat::dxt1 ? 8 : 16));
    }
  }
  return out.take();
}

}  // namespace paddock
