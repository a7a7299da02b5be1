#pragma once

#include <optional>
#include <vector>

#include "paddock/base/math.h"

namespace paddock {

/// Finds the triangles that lie straight over or under a point.
class HeightMap {
 public:
  explicit HeightMap(std::vector<Triangle> triangles);

  bool empty() const { return triangles_.empty(); }
  /// The height of the highest one between `above` over the point and `below` under it.
  std::optional<float> highest(vec3 point, float above, float below) const;

 private:
  glm::ivec2 cell_of(vec3 point) const;
  bool file_triangles();

  std::vector<Triangle> triangles_;
  Bounds bounds_;
  int side_ = 1;
  std::vector<std::vector<Index>> cells_;
};

}  // namespace paddock
