#include "paddock/render/texture.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cstring>

namespace paddock::raster {
namespace {

/// Of one colour or of four. Two channels share each addition.
template <class Colors>
Colors mean_of(Colors a, Colors b, Colors c, Colors d) {
  constexpr Color kEven = 0x00FF00FF, kRounding = 0x00020002;
  const auto mean = [&](int shift) {
    return ((a >> shift & kEven) + (b >> shift & kEven) + (c >> shift & kEven) + (d >> shift & kEven) + kRounding) >>
               2 &
           kEven;
  };
  return mean(0) | mean(8) << 8;
}

Texture::Level halved(const Texture::Level& large) {
  Texture::Level small{std::max(large.width / 2, 1), std::max(large.height / 2, 1), {}};
  small.texels.resize(static_cast<std::size_t>(small.width) * small.height);
  for (std::ptrdiff_t y = 0; y < small.height; ++y) {
    const Color* upper = &large.texels[2 * y * large.width];
    const Color* lower = large.height > 1 ? upper + large.width : upper;
    if (large.width > 1) {
      halve_rows(upper, lower, small.width, &small.texels[y * small.width]);
    } else {
      small.texels[y] = mean_of(*upper, *upper, *lower, *lower);
    }
  }
  return small;
}

}  // namespace

void halve_rows(const Color* upper, const Color* lower, std::size_t count, void* row) {
  auto* const bytes = static_cast<std::uint8_t*>(row);
  const auto evens_and_odds = [](const Color* colors) {
    std::array<FourColors, 2> both{};
    std::memcpy(both.data(), colors, sizeof both);
    return std::pair(__builtin_shufflevector(both[0], both[1], 0, 2, 4, 6),
                     __builtin_shufflevector(both[0], both[1], 1, 3, 5, 7));
  };
  std::size_t x = 0;
  for (; x + 4 <= count; x += 4) {
    const auto [a, b] = evens_and_odds(upper + 2 * x);
    const auto [c, d] = evens_and_odds(lower + 2 * x);
    const FourColors mean = mean_of(a, b, c, d);
    std::memcpy(bytes + x * sizeof(Color), &mean, sizeof mean);
  }
  for (; x < count; ++x) {
    const Color mean = mean_of(upper[2 * x], upper[2 * x + 1], lower[2 * x], lower[2 * x + 1]);
    std::memcpy(bytes + x * sizeof(Color), &mean, sizeof mean);
  }
}

Texture::Texture(std::span<const std::uint8_t> rgba, std::uint32_t width, std::uint32_t height) {
  assert(width > 0 && height > 0 && rgba.size() >= std::size_t{4} * width * height);
  // Sides that are powers of two let the rasteriser wrap with a mask.
  const std::size_t columns = std::min(std::bit_ceil(width), 1024U);
  const std::size_t rows = std::min(std::bit_ceil(height), 1024U);
  Level first{static_cast<int>(columns), static_cast<int>(rows), std::vector<Color>(columns * rows)};
  for (std::size_t y = 0; y < rows; ++y) {
    const std::size_t row = y * height / rows * width;
    if (columns == width) std::memcpy(&first.texels[y * columns], &rgba[4 * row], 4 * columns);
    for (std::size_t x = 0; columns != width && x < columns; ++x) {
      std::memcpy(&first.texels[y * columns + x], &rgba[4 * (row + x * width / columns)], 4);
    }
  }
  levels_.push_back(std::move(first));
  while (levels_.back().texels.size() > 1) levels_.push_back(halved(levels_.back()));
}

}  // namespace paddock::raster
