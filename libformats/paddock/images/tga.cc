#include "paddock/images/codecs.h"
#include "paddock/images/image_file.h"
#include "paddock/images/texels.h"
#include "paddock/io/byte_writer.h"
#include "paddock/io/cursor.h"

namespace paddock {
namespace {

enum TgaType : std::uint8_t { kTgaMapped = 1, kTgaTrueColour, kTgaGrey };
constexpr std::uint8_t kTgaRuns = 0x08;
constexpr std::uint8_t kTgaAlphaBits = 0x0F;
constexpr std::uint8_t kTgaRightFirst = 0x10;
constexpr std::uint8_t kTgaTopFirst = 0x20;

Rgba tga_colour(ByteView stored, bool has_alpha_bit) {
  if (stored.size() == 1) return {stored[0], stored[0], stored[0], 255};
  if (stored.size() > 2) return {stored[2], stored[1], stored[0], stored.size() == 4 ? stored[3] : std::uint8_t{255}};
  const unsigned texel = stored[0] | stored[1] << 8;
  const auto five_bits = [&](int shift) { return static_cast<std::uint8_t>((texel >> shift & 31) * 255 / 31); };
  return {five_bits(10), five_bits(5), five_bits(0),
          static_cast<std::uint8_t>(has_alpha_bit && texel < 0x8000 ? 0 : 255)};
}

/// A run may go on into the next row.
Bytes expand_tga_runs(Cursor& in, std::size_t texels, std::size_t texel_bytes) {
  Bytes stored;
  while (stored.size() < texels * texel_bytes) {
    const std::uint8_t packet = in.u8("a run");
    const std::size_t count = std::min<std::size_t>((packet & 0x7F) + 1, texels - stored.size() / texel_bytes);
    const bool repeats = packet >= 0x80;
    const ByteView values = in.bytes((repeats ? 1 : count) * texel_bytes, "a run");
    for (std::size_t i = 0; i < (repeats ? count : 1); ++i) stored.insert(stored.end(), values.begin(), values.end());
  }
  return stored;
}

Bytes write_tga(const Pixels& pixels, unsigned bits, unsigned order, bool has_runs) {
  constexpr std::size_t kLongestRun = 128;
  ByteWriter out;
  out.zeros(2);
  out.u8(kTgaTrueColour | (has_runs ? kTgaRuns : 0));
  out.zeros(9);
  out.u16(pixels.width);
  out.u16(pixels.height);
  out.u8(bits);
  out.u8(order | (bits == 32 ? 8 : bits == 16 ? 1 : 0));
  const auto put = [&](const Rgba& c) {
    bits <= 16 ? out.u16((c[3] >> 7) << 15 | (c[0] >> 3) << 10 | (c[1] >> 3) << 5 | c[2] >> 3)
               : out.bytes(ByteView(Rgba{c[2], c[1], c[0], c[3]}).first(bits / 8));
  };
  for (std::size_t y = 0; y < pixels.height; ++y) {
    for (auto row = std::span(&pixels.at(0, order == kTgaTopFirst ? y : pixels.height - 1 - y), pixels.width);
         !row.empty();) {
      const bool repeats = has_runs && row.size() > 1 && row[0] == row[1];
      std::size_t count = 1;
      while (count < std::min(row.size(), kLongestRun) &&
             (repeats ? row[count] == row[0] : count + 1 == row.size() || row[count] != row[count + 1]))
        ++count;
      if (has_runs) out.u8((count - 1) | (repeats ? 0x80 : 0));
      std::ranges::for_each(row.first(repeats ? 1 : count), put);
      row = row.subspan(count);
    }
  }
  return out.take();
}

}  // namespace

bool is_tga(ByteView head) {
  if (head.size() < 18) return false;
  const unsigned type = head[2] & ~unsigned{kTgaRuns};
  const bool has_palette = head[1] == 1 && is_one_of(head[7], {15, 16, 24, 32});
  const bool fits = type == kTgaMapped ? has_palette && is_one_of(head[16], {8, 16})
                    : type == kTgaGrey ? is_one_of(head[16], {8, 16})
                                       : type == kTgaTrueColour && is_one_of(head[16], {8, 15, 16, 24, 32});
  return fits && head[1] <= 1 && (head[12] | head[13]) != 0 && (head[14] | head[15]) != 0 && head[17] < 0x40;
}

Pixels decode_tga(ByteView bytes, std::string_view file) {
  Cursor in(file, bytes);
  if (!is_tga(bytes)) in.fail("not a TGA image");
  const std::uint8_t id_bytes = in.u8("the id's length");
  const bool has_palette = in.u8("the palette's type") != 0;
  const std::uint8_t type_and_runs = in.u8("the image's type");
  const unsigned type = type_and_runs & ~unsigned{kTgaRuns};
  const std::size_t first_colour = in.u16("the palette's origin");
  const std::size_t colours = in.u16("the palette's length");
  const std::size_t colour_bytes = (in.u8("the palette's depth") + 7) / 8;
  in.skip(4, "the origin");
  const std::uint16_t width = in.u16("width");
  const std::uint16_t height = in.u16("height");
  const std::size_t texel_bytes = (in.u8("depth") + 7) / 8;
  const std::uint8_t flags = in.u8("the descriptor");
  check_image_size(width, height, file);
  in.skip(id_bytes, "the id");
  const ByteView palette = in.bytes(has_palette ? colours * colour_bytes : 0, "the palette");

  const std::size_t texels = std::size_t{width} * height;
  const bool has_runs = (type_and_runs & kTgaRuns) != 0;
  const Bytes expanded = has_runs ? expand_tga_runs(in, texels, texel_bytes) : Bytes();
  const ByteView stored = has_runs ? ByteView(expanded) : in.bytes(texels * texel_bytes, "the image");
  const bool has_alpha_bit = (flags & kTgaAlphaBits) != 0;
  const auto colour_of = [&](ByteView value) -> Rgba {
    if (type == kTgaGrey) return {value[0], value[0], value[0], value.size() == 2 ? value[1] : std::uint8_t{255}};
    if (type == kTgaTrueColour) return tga_colour(value, has_alpha_bit);
    const std::size_t index = (value[0] | (value.size() == 2 ? value[1] << 8 : 0)) - first_colour;
    return index < colours ? tga_colour(palette.subspan(index * colour_bytes, colour_bytes), has_alpha_bit)
                           : kOpaqueBlack;
  };
  Pixels pixels(width, height);
  for (std::size_t y = 0; y < height; ++y) {
    for (std::size_t x = 0; x < width; ++x) {
      pixels.at(flags & kTgaRightFirst ? width - 1 - x : x, flags & kTgaTopFirst ? y : height - 1 - y) =
          colour_of(stored.subspan((y * width + x) * texel_bytes, texel_bytes));
    }
  }
  make_opaque_if_all_clear(pixels);
  return pixels;
}

Bytes encode_tga(const Pixels& pixels) { return write_tga(pixels, 32, kTgaTopFirst, /*has_runs=*/false); }

Bytes encode_tga_like(ByteView model, const Pixels& pixels) {
  const bool is_true_colour = (model[2] & ~unsigned{kTgaRuns}) == kTgaTrueColour && model[16] > 8;
  unsigned bits = is_true_colour ? model[16] : 24;
  if (bits == 24 && alpha_of(pixels) != ImageAlpha::opaque) bits = 32;
  return write_tga(pixels, bits, model[17] & kTgaTopFirst, (model[2] & kTgaRuns) != 0);
}

}  // namespace paddock
