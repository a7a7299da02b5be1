// DXT stores each block of 4 x 4 texels as two colours in 5:6:5 bits, and for each texel a choice among four on the
// line between them. Alpha, where there is any, comes first: as four bits a texel (DXT2 and 3), or as two values and a
// choice among eight (DXT4 and 5). The even formats are premultiplied.
#include "paddock/images/dxt_blocks.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "paddock/images/texels.h"

namespace paddock::dxt {
namespace {

std::uint64_t word_of(ByteView stored) {
  std::uint64_t word = 0;
  std::memcpy(&word, stored.data(), sizeof word);
  return word;
}

void decode_colours(ByteView stored, bool may_have_holes, Block& texels) {
  const std::uint64_t word = word_of(stored);
  const std::uint32_t first = word & 0xFFFF, second = word >> 16 & 0xFFFF;
  // In DXT1 the order of the two colours says whether the fourth is clear.
  const bool has_holes = may_have_holes && first <= second;
  constexpr std::uint32_t kOpaque = 0xFF000000;
  std::array<std::uint32_t, 4> palette{kOpaque, kOpaque, kOpaque, has_holes ? 0 : kOpaque};
  const auto add_channel = [&](int from, int bits, int to) {
    const auto widened = [&](std::uint32_t colour) {
      const std::uint32_t value = colour >> from & ((1U << bits) - 1);
      // The top bits fill the bottom, so that the brightest value becomes 255.
      return value << (8 - bits) | value >> (2 * bits - 8);
    };
    const std::uint32_t a = widened(first), b = widened(second);
    palette[0] |= a << to;
    palette[1] |= b << to;
    palette[2] |= (has_holes ? (a + b) / 2 : (2 * a + b) / 3) << to;
    palette[3] |= (has_holes ? 0 : (a + 2 * b) / 3) << to;
  };
  add_channel(11, 5, 0);
  add_channel(5, 6, 8);
  add_channel(0, 5, 16);
#pragma GCC unroll 16
  for (std::size_t i = 0; i < 16; ++i) texels[i] = std::bit_cast<Rgba>(palette[word >> (32 + 2 * i) & 3]);
}

void decode_ramp(ByteView stored, std::size_t channel, Block& texels) {
  const std::uint64_t word = word_of(stored);
  const int a = stored[0], b = stored[1], steps = a <= b ? 5 : 7;
  // The shorter ramp leaves room for 0 and 255.
  std::array<int, 8> ramp{a, b, 0, 0, 0, 0, 0, 255};
  for (int i = 1; i < steps; ++i) ramp[i + 1] = ((steps - i) * a + i * b) / steps;
  for (std::size_t i = 0; i < texels.size(); ++i) texels[i][channel] = ramp[word >> (16 + 3 * i) & 7];
}

void divide_by_alpha(Block& texels) {
  for (Rgba& texel : texels) {
    for (std::size_t c = 0; c < 3 && texel[3] > 0; ++c)
      texel[c] = std::min(255, (texel[c] * 255 + texel[3] / 2) / texel[3]);
  }
}

}  // namespace

void decode_1(ByteView stored, Block& texels) { decode_colours(stored, true, texels); }

void decode_2(ByteView stored, Block& texels) {
  decode_3(stored, texels);
  divide_by_alpha(texels);
}

void decode_3(ByteView stored, Block& texels) {
  decode_colours(stored.subspan(8), false, texels);
  const std::uint64_t word = word_of(stored);
#pragma GCC unroll 16
  for (std::size_t i = 0; i < 16; ++i) texels[i][3] = (word >> 4 * i & 15) * 17;
}

void decode_4(ByteView stored, Block& texels) {
  decode_5(stored, texels);
  divide_by_alpha(texels);
}

void decode_5(ByteView stored, Block& texels) {
  decode_colours(stored.subspan(8), false, texels);
  decode_ramp(stored, 3, texels);
}

void decode_channels(ByteView stored, Block& texels) {
  texels.fill(kOpaqueBlack);
  decode_ramp(stored, 0, texels);
  if (stored.size() > 8) return decode_ramp(stored.subspan(8), 1, texels);
  for (Rgba& texel : texels) texel[1] = texel[2] = texel[0];
}

}  // namespace paddock::dxt
