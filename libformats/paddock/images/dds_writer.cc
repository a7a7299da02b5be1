#include <squish.h>

#include "paddock/images/codecs.h"
#include "paddock/images/dds_layout.h"
#include "paddock/images/image_file.h"
#include "paddock/images/texels.h"
#include "paddock/io/byte_writer.h"
#include "paddock/io/cursor.h"

namespace paddock {
namespace {

/// The eight words of the header's pixel format.
struct DdsPixelFormat {
  std::uint32_t size = 32, flags = 0;
  std::array<char, 4> name{};
  std::uint32_t bits = 0;
  ChannelMasks masks{};

  /// 0 unless it is DXT1, DXT3 or DXT5.
  int squish_format() const {
    const std::string_view text(name.data(), name.size());
    return (flags & dds::kNamedFormat) == 0 ? 0
           : text == "DXT1"                 ? squish::kDxt1
           : text == "DXT3"                 ? squish::kDxt3
           : text == "DXT5"                 ? squish::kDxt5
                                            : 0;
  }
};

constexpr DdsPixelFormat kPlainDds{
    .flags = dds::kPlainRgb | dds::kHasAlpha, .bits = 32, .masks = {0xFF, 0xFF00, 0xFF0000, 0xFF000000}};

void write_dds_blocks(ByteWriter& out, const Pixels& pixels, int format) {
  for (std::uint32_t y = 0; y < pixels.height; y += 4) {
    for (std::uint32_t x = 0; x < pixels.width; x += 4) {
      std::array<Rgba, 16> texels;
      for (std::uint32_t i = 0; i < texels.size(); ++i)
        texels[i] = pixels.at(std::min(x + i % 4, pixels.width - 1), std::min(y + i / 4, pixels.height - 1));
      std::array<std::uint8_t, 16> block{};
      squish::Compress(raw_bytes(texels).data(), block.data(), format);
      out.bytes(ByteView(block).first(format & squish::kDxt1 ? 8 : 16));
    }
  }
}

void write_dds_texels(ByteWriter& out, const Pixels& pixels, const DdsPixelFormat& format) {
  for (const Rgba& texel : pixels.texels) {
    std::uint32_t word = 0;
    for (std::size_t c = 0; c < texel.size(); ++c) {
      const std::uint32_t mask = format.masks[c];
      if (mask != 0)
        word |= static_cast<std::uint32_t>((texel[c] * std::uint64_t{mask >> std::countr_zero(mask)} + 127) / 255)
                << std::countr_zero(mask);
    }
    out.bytes(raw_bytes(std::span(&word, 1)).first(format.bits / 8));
  }
}

/// 0 if it is opaque, 1 if each texel is opaque or clear, and else the fewest that show soft alpha.
int alpha_bits_needed(const Pixels& pixels) {
  constexpr int kSoftAlphaBits = 4;
  int bits = 0;
  for (const Rgba& texel : pixels.texels) {
    if (texel[3] != 255) bits = std::max(bits, texel[3] == 0 ? 1 : kSoftAlphaBits);
  }
  return bits;
}

Bytes write_dds(Pixels pixels, const DdsPixelFormat& format, std::uint32_t levels, int fit) {
  constexpr std::uint32_t kRequiredFields = 0x1007, kPitchField = 0x8, kLevelsField = 0x20000, kSizeField = 0x80000;
  constexpr std::uint32_t kTextureCap = 0x1000, kMipmapCaps = 0x400008;
  const int blocks = format.squish_format();
  const auto width = static_cast<int>(pixels.width), height = static_cast<int>(pixels.height);
  ByteWriter out;
  out.text("DDS ");
  out.u32(124);
  out.u32(kRequiredFields | (blocks != 0 ? kSizeField : kPitchField) | (levels > 1 ? kLevelsField : 0));
  out.u32(height);
  out.u32(width);
  out.u32(blocks != 0 ? squish::GetStorageRequirements(width, height, blocks) : width * format.bits / 8);
  out.u32(0);
  out.u32(levels > 1 ? levels : 0);
  out.zeros(44);
  out.bytes(raw_bytes(std::span(&format, 1)));
  out.u32(kTextureCap | (levels > 1 ? kMipmapCaps : 0));
  out.zeros(16);
  for (std::uint32_t level = 0; level < levels; ++level) {
    if (level > 0) pixels = resized(pixels, std::max(pixels.width / 2, 1U), std::max(pixels.height / 2, 1U));
    if (blocks != 0) {
      write_dds_blocks(out, pixels, blocks | fit);
    } else {
      write_dds_texels(out, pixels, format);
    }
  }
  return out.take();
}

}  // namespace

Bytes encode_dds(const Pixels& pixels, DdsFormat format) {
  const DdsPixelFormat named{.flags = dds::kNamedFormat,
                             .name = {'D', 'X', 'T', "135 "[static_cast<std::size_t>(format)]}};
  return write_dds(pixels, format == DdsFormat::plain ? kPlainDds : named, 1, squish::kColourRangeFit);
}

Bytes encode_dds_like(ByteView model, const Pixels& pixels) {
  Cursor in({}, model);
  const auto words = in.array<std::uint32_t>(19, "the header");
  DdsPixelFormat format = in.array<DdsPixelFormat>(1, "the pixel format").front();
  const bool has_masks = (format.flags & (dds::kPlainRgb | dds::kNamedFormat)) == dds::kPlainRgb &&
                         is_one_of(format.bits, {8, 16, 24, 32}) && format.masks[1] != 0;
  const int alpha_bits = alpha_bits_needed(pixels);
  if (format.squish_format() == squish::kDxt1 && alpha_bits > 1) format.name = {'D', 'X', 'T', '5'};
  const int stored_alpha_bits = format.flags & dds::kHasAlpha ? std::popcount(format.masks[3]) : 0;
  if (format.squish_format() == 0 && (!has_masks || stored_alpha_bits < alpha_bits)) format = kPlainDds;
  const auto whole_chain = static_cast<std::uint32_t>(std::bit_width(std::max(pixels.width, pixels.height)));
  const bool keeps_its_size = words[3] == pixels.height && words[4] == pixels.width;
  const std::uint32_t levels = words[7] <= 1 ? 1 : keeps_its_size ? std::min(words[7], whole_chain) : whole_chain;
  return write_dds(pixels, format, levels, squish::kColourClusterFit);
}

}  // namespace paddock
