#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <span>

#include "paddock/scene/image.h"

namespace paddock {

/// The bits of red, green, blue and alpha in a stored texel.
using ChannelMasks = std::array<std::uint32_t, 4>;

constexpr Rgba kOpaqueBlack{0, 0, 0, 255};

/// Has a colour for every byte, so that no index can fall outside it.
struct Palette : std::array<Rgba, 256> {
  Palette() : std::array<Rgba, 256>() { fill(kOpaqueBlack); }
};

/// The bits under `mask`, widened to eight by repeating them.
inline std::uint8_t masked_channel(std::uint32_t texel, std::uint32_t mask) {
  if (mask == 0) return 0;
  const int shift = std::countr_zero(mask);
  const int bits = static_cast<int>(std::bit_width(mask >> shift));
  std::uint32_t value = ((texel & mask) >> shift) << (32 - bits);
  for (int filled = bits; filled < 8; filled *= 2) value |= value >> filled;
  return static_cast<std::uint8_t>(value >> 24);
}

/// `stored` is a little-endian number of up to four bytes.
inline Rgba masked_texel(ByteView stored, const ChannelMasks& masks) {
  std::uint32_t texel = 0;
  std::memcpy(&texel, stored.data(), stored.size());
  return {masked_channel(texel, masks[0]), masked_channel(texel, masks[1]), masked_channel(texel, masks[2]),
          masks[3] != 0 ? masked_channel(texel, masks[3]) : std::uint8_t{255}};
}

/// Value number `x` of a row that packs values of 1, 2, 4 or 8 bits, the highest bits first.
inline std::uint8_t packed_value(ByteView row, std::size_t x, unsigned bits) {
  return row[x * bits / 8] >> (8 - bits - x * bits % 8) & ((1U << bits) - 1);
}

/// Many programs leave the fourth byte at 0 and mean nothing by it.
inline void make_opaque_if_all_clear(Pixels& pixels) {
  if (std::ranges::any_of(pixels.texels, [](const Rgba& texel) { return texel[3] != 0; })) return;
  for (Rgba& texel : pixels.texels) texel[3] = 255;
}

inline bool is_one_of(unsigned value, std::initializer_list<unsigned> allowed) {
  return std::ranges::find(allowed, value) != allowed.end();
}

}  // namespace paddock
