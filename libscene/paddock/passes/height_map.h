#pragma once

#include <optional>
#include <vector>

#include "paddock/base/math.h"

namespace paddock {

/// Whether the step from `from` to `to` goes through the triangle, from either side.
bool pierces(vec3 from, vec3 to, const Triangle& triangle);

/// Finds the triangles that lie straight over or under a point, or in the way of a step.
class HeightMap {
 public:
  explicit HeightMap(std::vector<Triangle> triangles);

  bool empty() const { return triangles_.empty(); }
  /// The height of the highest one between `above` over the point and `below` under it.
  std::optional<float> highest(vec3 point, float above, float below) const;

  bool is_pierced(vec3 from, vec3 to) const { return !empty() && is_pierced(0, from, to); }

 private:
  /// A node of a tree of boxes. Its triangles are halved between the next node and `second`, unless that is 0.
  struct Box {
    Bounds bounds;
    Index first = 0, count = 0, second = 0;
    Index turned = kNoIndex;
  };
  /// Long faces that lie aslant, as in a fan, fill little of a box. So they have a second, which is turned with them.
  struct TurnedBox {
    dmat3 axes;
    dvec3 min, max;
  };
  struct Query {
    vec3 point;
    double top = 0, bottom = 0;
    std::optional<float> best;
  };

  Index add_box(Index first, Index count);
  Index add_turned_box(const Box& box);
  bool misses_turned_box(const Box& box, dvec3 from, dvec3 to) const;
  bool is_pierced(Index index, vec3 from, vec3 to) const;
  void search(Index index, Query& query) const;

  std::vector<Triangle> triangles_;
  std::vector<Box> boxes_;
  std::vector<TurnedBox> turned_boxes_;
};

}  // namespace paddock
