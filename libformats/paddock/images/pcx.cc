#include "paddock/images/codecs.h"
#include "paddock/images/texels.h"
#include "paddock/io/cursor.h"

namespace paddock {
namespace {

constexpr std::size_t kPcxHeaderBytes = 128;

Bytes expand_pcx_runs(Cursor& in, std::size_t size) {
  Bytes rows;
  while (rows.size() < size) {
    const std::uint8_t code = in.u8("the image");
    if (code < 0xC0) {
      rows.push_back(code);
    } else {
      rows.insert(rows.end(), code & 0x3F, in.u8("a run"));
    }
  }
  return rows;
}

Palette palette_of_triples(ByteView triples) {
  Palette palette;
  for (std::size_t i = 0; i < triples.size() / 3; ++i)
    palette[i] = {triples[3 * i], triples[3 * i + 1], triples[3 * i + 2], 255};
  return palette;
}

/// `rest` is what follows the pixels.
Palette pcx_palette(ByteView header, unsigned index_bits, Cursor rest) {
  const ByteView after = rest.rest();
  constexpr std::size_t kLargePalette = 768;
  constexpr std::uint8_t kLargePaletteMark = 12;
  constexpr std::uint8_t kVersionWithoutPalette = 3;
  const bool has_large = after.size() > kLargePalette && after[after.size() - kLargePalette - 1] == kLargePaletteMark;
  if (index_bits == 8 && has_large) return palette_of_triples(after.last(kLargePalette));
  if (index_bits == 8 && !after.empty() && after[0] == kLargePaletteMark) {
    rest.skip(1, "the mark");
    return palette_of_triples(rest.bytes(kLargePalette, "the palette"));
  }
  Palette palette = palette_of_triples(header.subspan(16, 48));
  if (index_bits == 8 || index_bits == 1) {
    for (unsigned i = 0; i < 1U << index_bits; ++i) {
      const auto grey = static_cast<std::uint8_t>(index_bits == 1 ? i * 255 : i);
      palette[i] = {grey, grey, grey, 255};
    }
  } else if (header[1] == kVersionWithoutPalette) {
    // EGA's own sixteen colours, whose dark yellow is brown.
    for (unsigned i = 0; i < 16; ++i) {
      for (unsigned c = 0; c < 3; ++c) palette[i][c] = (i >> (2 - c) & 1) * 0xAA + (i >> 3) * 0x55;
    }
    palette[6][1] = 0x55;
  }
  return palette;
}

}  // namespace

bool is_pcx(ByteView head) {
  if (head.size() < kPcxHeaderBytes || head[0] != 10 || !is_one_of(head[1], {0, 2, 3, 4, 5}) || head[2] > 1)
    return false;
  const unsigned bits = head[3];
  const unsigned planes = head[65];
  return bits == 8 ? is_one_of(planes, {1, 3, 4}) : is_one_of(bits, {1, 2, 4}) && planes >= 1 && bits * planes <= 4;
}

Pixels decode_pcx(ByteView bytes, std::string_view file) {
  Cursor in(file, bytes);
  if (!is_pcx(bytes)) in.fail("not a PCX image");
  in.skip(2, "the signature");
  const bool has_runs = in.u8("the encoding") != 0;
  const unsigned bits = in.u8("bits per pixel");
  const auto window = in.array<std::uint16_t>(4, "the window");
  const std::uint32_t width = std::max(window[2] - window[0] + 1, 0);
  const std::uint32_t height = std::max(window[3] - window[1] + 1, 0);
  check_image_size(width, height, file);
  in.skip(53, "resolution and palette");
  const unsigned planes = in.u8("planes");
  const std::size_t line_bytes = in.u16("bytes per line");
  if (line_bytes * 8 < std::size_t{width} * bits) in.fail("its lines are too short for its width");
  in.skip(kPcxHeaderBytes - in.offset(), "the header");

  const std::size_t size = line_bytes * planes * height;
  const Bytes rows = has_runs ? expand_pcx_runs(in, size) : to_bytes(in.bytes(size, "the image"));
  const bool is_mapped = bits * planes <= 8;
  const Palette palette = is_mapped ? pcx_palette(bytes, bits * planes, in) : Palette();
  Pixels pixels(width, height, kOpaqueBlack);
  for (std::size_t y = 0; y < height; ++y) {
    for (std::size_t x = 0; x < width; ++x) {
      unsigned index = 0;
      for (unsigned plane = 0; plane < planes; ++plane) {
        const std::uint8_t value = packed_value(ByteView(rows).subspan((y * planes + plane) * line_bytes), x, bits);
        pixels.at(x, y)[plane] = value;
        index |= unsigned{value} << plane * bits;
      }
      if (is_mapped) pixels.at(x, y) = palette[index];
    }
  }
  make_opaque_if_all_clear(pixels);
  return pixels;
}

}  // namespace paddock
