#include "paddock/render/texture.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstring>

namespace paddock::raster {
namespace {

Texture::Level halved(const Texture::Level& large) {
  Texture::Level small{std::max(large.width / 2, 1), std::max(large.height / 2, 1), {}};
  const auto at = [&](int x, int y) {
    return large.texels[std::min(y, large.height - 1) * large.width + std::min(x, large.width - 1)];
  };
  for (int y = 0; y < 2 * small.height; y += 2) {
    for (int x = 0; x < 2 * small.width; x += 2) {
      small.texels.push_back(mix(mix(at(x, y), at(x + 1, y), 128), mix(at(x, y + 1), at(x + 1, y + 1), 128), 128));
    }
  }
  return small;
}

}  // namespace

Texture::Texture(std::span<const std::uint8_t> rgba, std::uint32_t width, std::uint32_t height) {
  assert(width > 0 && height > 0 && rgba.size() >= std::size_t{4} * width * height);
  // Sides that are powers of two let the rasteriser wrap with a mask.
  const std::size_t columns = std::min(std::bit_ceil(width), 1024U);
  const std::size_t rows = std::min(std::bit_ceil(height), 1024U);
  Level first{static_cast<int>(columns), static_cast<int>(rows), std::vector<Color>(columns * rows)};
  for (std::size_t y = 0; y < rows; ++y) {
    const std::size_t row = y * height / rows * width;
    for (std::size_t x = 0; x < columns; ++x) {
      std::memcpy(&first.texels[y * columns + x], &rgba[4 * (row + x * width / columns)], 4);
    }
  }
  levels_.push_back(std::move(first));
  while (levels_.back().texels.size() > 1) levels_.push_back(halved(levels_.back()));
}

}  // namespace paddock::raster
