#include <optional>

#include "paddock/images/codecs.h"
#include "paddock/images/texels.h"
#include "paddock/io/cursor.h"

namespace paddock {
namespace {

void read_gif_palette(Cursor& in, std::uint8_t flags, Palette& palette) {
  if (flags < 0x80) return;
  for (std::size_t i = 0; i < 2U << (flags & 7); ++i) palette[i] = {in.u8("red"), in.u8("green"), in.u8("blue"), 255};
}

Bytes read_gif_blocks(Cursor& in) {
  Bytes joined;
  while (const std::uint8_t size = in.at_end() ? 0 : in.u8("a block's size")) {
    const ByteView block = in.bytes(size, "a block");
    joined.insert(joined.end(), block.begin(), block.end());
  }
  return joined;
}

/// GIF's LZW. Each string of its table is a part of what has been decoded already.
Bytes expand_gif_codes(Cursor& in, std::size_t wanted) {
  constexpr std::size_t kTableSize = 4096;
  struct Part {
    std::size_t start = 0, size = 0;
  };
  const Cursor start = in;
  const unsigned root_bits = in.u8("the size of the codes");
  if (root_bits < 1 || root_bits > 8) start.fail(fmt::format("no GIF has codes of {} bits", root_bits));
  const Bytes data = read_gif_blocks(in);
  const std::size_t clear = std::size_t{1} << root_bits;
  const std::size_t first_string = clear + 2;
  std::vector<Part> table;
  Part last;
  Bytes out;
  std::uint32_t held = 0;
  unsigned held_bits = 0;
  for (std::size_t next = 0; out.size() < wanted;) {
    const std::size_t highest = std::min(first_string + table.size(), kTableSize - 1);
    const unsigned bits = last.size == 0 ? root_bits + 1 : static_cast<unsigned>(std::bit_width(highest));
    for (; held_bits < bits; held_bits += 8) {
      if (next == data.size()) in.fail("the image is cut short");
      held |= std::uint32_t{data[next++]} << held_bits;
    }
    const std::size_t code = held & ((1U << bits) - 1);
    held >>= bits;
    held_bits -= bits;
    if (code == clear) {
      table.clear();
      last = {};
      continue;
    }
    // A full table stays as it is until the encoder clears it.
    if (last.size > 0 && first_string + table.size() < kTableSize) table.push_back({last.start, last.size + 1});
    if (code == clear + 1 || code >= first_string + table.size())
      start.fail("the image's codes are damaged or end too soon");
    last = {out.size(), code < clear ? 1 : table[code - first_string].size};
    for (std::size_t i = 0; i < last.size; ++i)
      out.push_back(code < clear ? static_cast<std::uint8_t>(code)
                                 : std::uint8_t{out[table[code - first_string].start + i]});
  }
  return out;
}

std::vector<std::size_t> gif_row_order(std::size_t height, bool interlaced) {
  using Passes = std::vector<std::pair<std::size_t, std::size_t>>;
  std::vector<std::size_t> rows;
  for (const auto& [first, step] : interlaced ? Passes{{0, 8}, {4, 8}, {2, 4}, {1, 2}} : Passes{{0, 1}}) {
    for (std::size_t y = first; y < height; y += step) rows.push_back(y);
  }
  return rows;
}

}  // namespace

bool is_gif(ByteView head) { return starts_with(head, "GIF87a") || starts_with(head, "GIF89a"); }

Pixels decode_gif(ByteView bytes, std::string_view file) {
  constexpr std::uint8_t kFrameControl = 0xF9;
  constexpr std::uint8_t kInterlaced = 0x40;
  Cursor in(file, bytes);
  in.skip(6, "the signature");
  const std::uint32_t screen_width = in.u16("width");
  const std::uint32_t screen_height = in.u16("height");
  const std::uint8_t screen_flags = in.u8("flags");
  in.skip(2, "background and aspect");
  Palette palette;
  read_gif_palette(in, screen_flags, palette);

  std::optional<std::uint8_t> clear_index;
  for (std::uint8_t mark = in.u8("a block"); mark != ','; mark = in.u8("a block")) {
    if (mark == 0) continue;
    if (mark != '!') in.fail("the first frame is missing");
    const std::uint8_t label = in.u8("an extension");
    const Bytes body = read_gif_blocks(in);
    if (label == kFrameControl && body.size() >= 4 && (body[0] & 1) != 0) clear_index = body[3];
  }
  const std::uint32_t left = in.u16("left");
  const std::uint32_t top = in.u16("top");
  const std::uint32_t width = in.u16("width");
  const std::uint32_t height = in.u16("height");
  const std::uint8_t flags = in.u8("flags");
  read_gif_palette(in, flags, palette);
  if (clear_index) palette[*clear_index][3] = 0;
  check_image_size(std::max(screen_width, left + width), std::max(screen_height, top + height), file);

  const Bytes indexes = expand_gif_codes(in, std::size_t{width} * height);
  // What the frame does not cover is clear.
  Pixels pixels(std::max(screen_width, left + width), std::max(screen_height, top + height));
  std::size_t next = 0;
  for (const std::size_t y : gif_row_order(height, (flags & kInterlaced) != 0)) {
    for (std::size_t x = 0; x < width; ++x) pixels.at(left + x, top + y) = palette[indexes[next++]];
  }
  return pixels;
}

}  // namespace paddock
