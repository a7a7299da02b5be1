#include <cstring>
#include <glm/gtc/packing.hpp>
#include <map>
#include <optional>

#include "paddock/base/text.h"
#include "paddock/images/codecs.h"
#include "paddock/images/dds_layout.h"
#include "paddock/images/dxt_blocks.h"
#include "paddock/images/image_file.h"
#include "paddock/images/texels.h"
#include "paddock/io/cursor.h"

namespace paddock {
namespace {

struct DdsSize {
  std::uint32_t width = 0, height = 0;
};

/// A format without compression, as the header's flags and masks would give it.
struct DdsLayout {
  std::uint32_t flags = 0, bits = 0;
  ChannelMasks masks{};
};

/// Some programs write Direct3D's own number for a format in place of its masks.
std::optional<DdsLayout> layout_numbered(std::uint32_t number) {
  constexpr std::uint32_t kRgb = dds::kPlainRgb | dds::kHasAlpha;
  constexpr std::uint32_t kGrey = dds::kLuminance | dds::kHasAlpha;
  static const std::map<std::uint32_t, DdsLayout> kLayouts{{20, {kRgb, 24, {0xFF0000, 0xFF00, 0xFF}}},
                                                           {21, {kRgb, 32, {0xFF0000, 0xFF00, 0xFF, 0xFF000000}}},
                                                           {22, {kRgb, 32, {0xFF0000, 0xFF00, 0xFF}}},
                                                           {23, {kRgb, 16, {0xF800, 0x7E0, 0x1F}}},
                                                           {24, {kRgb, 16, {0x7C00, 0x3E0, 0x1F}}},
                                                           {25, {kRgb, 16, {0x7C00, 0x3E0, 0x1F, 0x8000}}},
                                                           {26, {kRgb, 16, {0xF00, 0xF0, 0xF, 0xF000}}},
                                                           {27, {kRgb, 8, {0xE0, 0x1C, 0x3}}},
                                                           {28, {dds::kOnlyAlpha, 8, {0, 0, 0, 0xFF}}},
                                                           {29, {kRgb, 16, {0xE0, 0x1C, 0x3, 0xFF00}}},
                                                           {30, {kRgb, 16, {0xF00, 0xF0, 0xF}}},
                                                           {31, {kRgb, 32, {0x3FF, 0xFFC00, 0x3FF00000, 0xC0000000}}},
                                                           {32, {kRgb, 32, {0xFF, 0xFF00, 0xFF0000, 0xFF000000}}},
                                                           {33, {kRgb, 32, {0xFF, 0xFF00, 0xFF0000}}},
                                                           {34, {kRgb, 32, {0xFFFF, 0xFFFF0000}}},
                                                           {35, {kRgb, 32, {0x3FF00000, 0xFFC00, 0x3FF, 0xC0000000}}},
                                                           {40, {dds::kPalette, 16}},
                                                           {41, {dds::kPalette, 8}},
                                                           {50, {kGrey, 8, {0xFF}}},
                                                           {51, {kGrey, 16, {0xFF, 0, 0, 0xFF00}}},
                                                           {52, {kGrey, 8, {0xF, 0, 0, 0xF0}}},
                                                           {81, {kGrey, 16, {0xFFFF}}}};
  const auto found = kLayouts.find(number);
  return found == kLayouts.end() ? std::nullopt : std::optional(found->second);
}

template <class Decode>
Pixels read_dds_texels(Cursor& in, DdsSize size, std::size_t texel_bytes, const Decode& decode) {
  const ByteView stored = in.bytes(texel_bytes * size.width * size.height, "the image");
  Pixels pixels(size.width, size.height);
  for (std::size_t i = 0; i < pixels.texels.size(); ++i)
    pixels.texels[i] = decode(stored.subspan(i * texel_bytes, texel_bytes));
  return pixels;
}

Pixels read_dds_palette(Cursor& in, DdsSize size, const DdsLayout& layout) {
  const std::vector<Rgba> palette = in.array<Rgba>(256, "the palette");
  Pixels pixels = read_dds_texels(in, size, layout.bits / 8, [&](ByteView stored) {
    Rgba texel = palette[stored[0]];
    if (stored.size() > 1) texel[3] = stored[1];
    return texel;
  });
  make_opaque_if_all_clear(pixels);
  return pixels;
}

Pixels read_dds_layout(Cursor& in, DdsSize size, DdsLayout layout) {
  constexpr std::uint32_t kKnown = dds::kOnlyAlpha | dds::kPalette | dds::kPlainRgb | dds::kLuminance | dds::kSigned;
  if ((layout.flags & kKnown) == 0 || !is_one_of(layout.bits, {8, 16, 24, 32}))
    throw UnknownImage(in.file(), fmt::format("a DDS with format flags {:#x} and {} bits", layout.flags, layout.bits));
  if (layout.flags & dds::kPalette) return read_dds_palette(in, size, layout);
  // Some programs give a grey picture the depth that it would have in colour.
  if ((layout.flags & dds::kLuminance) != 0 && layout.bits > 16 &&
      in.remaining() / size.width / size.height < layout.bits / 8)
    layout.bits -= 16;
  ChannelMasks& masks = layout.masks;
  const std::uint32_t all_bits = ~0U >> (32 - layout.bits);
  for (std::uint32_t& mask : masks) mask &= all_bits;
  if ((layout.flags & (dds::kHasAlpha | dds::kOnlyAlpha)) == 0) masks[3] = 0;
  const bool only_alpha = (layout.flags & kKnown) == dds::kOnlyAlpha;
  if (only_alpha) masks = {0, 0, 0, masks[3] != 0 ? masks[3] : all_bits};
  // Grey is also saved as a lone red channel, and with masks that were meant for a wider texel.
  if ((layout.flags & dds::kLuminance) != 0 || (!only_alpha && masks[1] == 0 && masks[2] == 0)) {
    if (layout.bits == 16 && (layout.flags & dds::kHasAlpha) != 0 && masks[3] == 0 && masks[0] <= 0xFF)
      masks[3] = 0xFF00;
    if (masks[0] == 0) masks[0] = all_bits & ~masks[3];
    masks[1] = masks[2] = masks[0];
  }
  return read_dds_texels(in, size, layout.bits / 8, [&](ByteView stored) {
    Rgba texel = masked_texel(stored, masks);
    for (std::size_t c = 0; c < 3 && (layout.flags & dds::kSigned) != 0; ++c) texel[c] ^= 0x80;
    return texel;
  });
}

/// Direct3D's formats with 16 or 32 bits a channel: number 36 has whole numbers, and 111 to 116 have floats.
Pixels read_dds_wide(Cursor& in, DdsSize size, std::uint32_t number) {
  const bool is_float = number != 36;
  const std::size_t channel_bytes = number >= 114 ? 4 : 2;
  const std::size_t channels = is_float ? 1U << (number - 111) % 3 : 4;
  return read_dds_texels(in, size, channels * channel_bytes, [&](ByteView stored) {
    Cursor values({}, stored);
    Rgba texel = kOpaqueBlack;
    for (std::size_t c = 0; c < channels; ++c) {
      const float value = channel_bytes == 4 ? values.f32("a channel")
                          : is_float         ? glm::unpackHalf1x16(values.u16("a channel"))
                                             : glm::unpackUnorm1x16(values.u16("a channel"));
      texel[c] = static_cast<std::uint8_t>(std::lround(saturate(value) * 255));
    }
    return channels == 1 ? Rgba{texel[0], texel[0], texel[0], 255} : texel;
  });
}

template <std::size_t kBytes, void (*decode)(ByteView, dxt::Block&)>
Pixels read_dds_blocks(Cursor& in, DdsSize size) {
  ByteView blocks = in.bytes(kBytes * ((size.width + 3) / 4) * ((size.height + 3) / 4), "the image");
  Pixels pixels(size.width, size.height);
  std::vector<dxt::Block> band((size.width + 3) / 4);
  for (std::uint32_t y = 0; y < size.height; ++y) {
    for (std::size_t i = 0; y % 4 == 0 && i < band.size(); ++i, blocks = blocks.subspan(kBytes))
      decode(blocks.first(kBytes), band[i]);
    Rgba* const row = &pixels.at(0, y);
    const std::size_t first = std::size_t{y} % 4 * 4, whole = size.width / 4;
    for (std::size_t i = 0; i < whole; ++i) std::memcpy(row + 4 * i, &band[i][first], 4 * sizeof(Rgba));
    std::copy_n(&band.back()[first], size.width % 4, row + 4 * whole);
  }
  return pixels;
}

struct BlockFormat {
  std::string_view name;
  Pixels (*read)(Cursor&, DdsSize);
};

constexpr std::array<BlockFormat, 9> kBlockFormats{{{"DXT1", read_dds_blocks<8, dxt::decode_1>},
                                                    {"DXT2", read_dds_blocks<16, dxt::decode_2>},
                                                    {"DXT3", read_dds_blocks<16, dxt::decode_3>},
                                                    {"DXT4", read_dds_blocks<16, dxt::decode_4>},
                                                    {"DXT5", read_dds_blocks<16, dxt::decode_5>},
                                                    {"ATI1", read_dds_blocks<8, dxt::decode_channels>},
                                                    {"BC4U", read_dds_blocks<8, dxt::decode_channels>},
                                                    {"ATI2", read_dds_blocks<16, dxt::decode_channels>},
                                                    {"BC5U", read_dds_blocks<16, dxt::decode_channels>}}};

}  // namespace

bool is_dds(ByteView head) { return starts_with(head, "DDS |"); }

Pixels decode_dds(ByteView bytes, std::string_view file) {
  Cursor in(file, bytes);
  in.expect("DDS ", "a DDS image");
  Cursor header = in.take(124, "the header");
  header.skip(8, "size and flags");
  DdsSize size;
  size.height = header.u32("height");
  size.width = header.u32("width");
  check_image_size(size.width, size.height, file);
  header.skip(60, "pitch, levels and reserved words");
  const std::uint32_t flags = header.u32("format flags");
  const std::string_view name = as_text(header.rest().first(4));
  const std::uint32_t number = header.u32("the format's name");
  const std::uint32_t bits = header.u32("bits per texel");
  if ((flags & dds::kNamedFormat) == 0)
    return read_dds_layout(in, size, {flags, bits, header.array<ChannelMasks>(1, "masks")[0]});

  if (const auto* const format = std::ranges::find(kBlockFormats, name, &BlockFormat::name);
      format != kBlockFormats.end())
    return format->read(in, size);
  if (const std::optional<DdsLayout> layout = layout_numbered(number)) return read_dds_layout(in, size, *layout);
  if (number == 36 || (number >= 111 && number <= 116)) return read_dds_wide(in, size, number);
  throw UnknownImage(file, number < 256 ? fmt::format("DDS format {}", number)
                                        : fmt::format("DDS compression \"{}\"", printable(name)));
}

}  // namespace paddock
