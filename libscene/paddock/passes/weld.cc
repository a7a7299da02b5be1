#include "paddock/passes/weld.h"

#include <bit>

namespace paddock {

std::vector<Index> weld_points(std::span<const vec3> points) {
  std::vector<Index> slots(std::bit_ceil(points.size() * 2 + 1), kNoIndex);
  std::vector<Index> firsts(points.size());
  for (Index i = 0; i < points.size(); ++i) {
    // Bits are compared, so that NaNs cannot pile up. Adding zero turns -0 into 0.
    const auto bits_of = [&](Index at) { return std::bit_cast<std::array<std::uint32_t, 3>>(points[at] + 0.0F); };
    const auto bits = bits_of(i);
    std::uint64_t hash = 0;
    for (const std::uint32_t word : bits) hash = (hash ^ word) * 0x9E3779B97F4A7C15;
    std::size_t slot = (hash >> 36) & (slots.size() - 1);
    while (slots[slot] != kNoIndex && bits_of(slots[slot]) != bits) slot = (slot + 1) & (slots.size() - 1);
    if (slots[slot] == kNoIndex) slots[slot] = i;
    firsts[i] = slots[slot];
  }
  return firsts;
}

Primitive weld(std::span<const Triangle> triangles) {
  const std::span<const vec3> corners(reinterpret_cast<const vec3*>(triangles.data()), triangles.size() * 3);
  std::vector<Index> vertices = weld_points(corners);
  Primitive result;
  result.faces.resize(triangles.size());
  for (Index i = 0; i < corners.size(); ++i) {
    vertices[i] = vertices[i] == i ? append(result.positions, corners[i]) : vertices[vertices[i]];
    result.faces[i / 3][i % 3] = vertices[i];
  }
  return result;
}

}  // namespace paddock
