#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace paddock::raster {

/// Red in the low byte, then green, blue and alpha.
using Color = std::uint32_t;

/// `a` at `weight` 0, `b` at 256. Two channels share each multiplication.
inline Color mix(Color a, Color b, std::uint32_t weight) {
  constexpr Color kEven = 0x00FF00FF;
  const Color even = ((a & kEven) * (256 - weight) + (b & kEven) * weight) >> 8;
  const Color odd = ((a >> 8) & kEven) * (256 - weight) + ((b >> 8) & kEven) * weight;
  return (even & kEven) | (odd & ~kEven);
}

/// Four colours at a time, in one of the compiler's own vectors.
using FourColors = Color __attribute__((vector_size(16)));

/// Makes a row of `count` colours, each the mean of four in two rows of twice the length.
void halve_rows(const Color* upper, const Color* lower, std::size_t count, void* row);

/// An image and its halvings, each with sides that are powers of two.
class Texture {
 public:
  struct Level {
    int width = 1, height = 1;
    std::vector<Color> texels;
  };

  /// From RGBA8 rows. No side is kept longer than 1,024.
  Texture(std::span<const std::uint8_t> rgba, std::uint32_t width, std::uint32_t height);

  /// The smallest, if there are not that many.
  const Level& level(std::size_t halvings) const { return levels_[std::min(halvings, levels_.size() - 1)]; }

 private:
  std::vector<Level> levels_;
};

}  // namespace paddock::raster
