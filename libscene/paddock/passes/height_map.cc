#include "paddock/passes/height_map.h"

namespace paddock {
namespace {

std::optional<double> height_at(const Triangle& triangle, vec3 point) {
  dvec3 weights(0);
  for (int i = 0; i < 3; ++i) {
    const dvec3 a = dvec3(triangle[(i + 1) % 3]) - dvec3(point);
    const dvec3 b = dvec3(triangle[(i + 2) % 3]) - dvec3(point);
    weights[i] = a.z * b.x - a.x * b.z;
  }
  const double total = weights.x + weights.y + weights.z;
  if (total == 0 || glm::any(glm::lessThan(weights / total, dvec3(0)))) return std::nullopt;
  return glm::dot(weights, dvec3(triangle[0].y, triangle[1].y, triangle[2].y)) / total;
}

}  // namespace

HeightMap::HeightMap(std::vector<Triangle> triangles)
    : triangles_(std::move(triangles)), bounds_(bounds_of(triangles_)) {
  side_ = 1 + static_cast<int>(std::sqrt(static_cast<double>(triangles_.size())) / 4);
  while (!file_triangles()) side_ = (side_ + 1) / 2;
}

/// Fails if large triangles would fill too many cells.
bool HeightMap::file_triangles() {
  std::size_t room = 16 * triangles_.size();
  cells_.assign(static_cast<std::size_t>(side_) * side_, {});
  for (Index i = 0; i < triangles_.size(); ++i) {
    const Bounds box = bounds_of({&triangles_[i], 1});
    const glm::ivec2 low = cell_of(box.min);
    const glm::ivec2 high = cell_of(box.max);
    for (int z = low.y; z <= high.y; ++z) {
      for (int x = low.x; x <= high.x; ++x) {
        if (room-- == 0) return false;
        cells_[z * side_ + x].push_back(i);
      }
    }
  }
  return true;
}

glm::ivec2 HeightMap::cell_of(vec3 point) const {
  const vec3 share = saturate((point - bounds_.min) / bounds_.size()) * static_cast<float>(side_);
  return glm::min(glm::ivec2(share.x, share.z), side_ - 1);
}

std::optional<float> HeightMap::highest(vec3 point, float above, float below) const {
  std::optional<float> best;
  const glm::ivec2 cell = cell_of(point);
  for (const Index index : cells_[cell.y * side_ + cell.x]) {
    const std::optional<double> height = height_at(triangles_[index], point);
    if (!height || *height > point.y + above || *height < point.y - below) continue;
    if (!best || *height > *best) best = static_cast<float>(*height);
  }
  return best;
}

}  // namespace paddock
