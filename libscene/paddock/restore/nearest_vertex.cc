// A k-d tree that lives in one array. The middle item of each range parts the rest along the range's longest axis, so
// no links are stored. A search takes the point's own side first, and the other only if it could hold a nearer item.
#include "paddock/restore/nearest_vertex.h"

#include <algorithm>
#include <set>

#include <cassert>
#include "paddock/scene/transform.h"

namespace paddock {

NearestVertex::NearestVertex(const SceneObject& object, const dmat4& matrix) {
  std::set<VertexRef> seen;
  for (const ObjectFace& face : object.faces) {
    for (int corner = 0; corner < 3; ++corner) {
      const VertexRef vertex{face.primitive, face.corners()[corner]};
      if (seen.insert(vertex).second) items_.push_back({transform_point(matrix, face.triangle()[corner]), vertex});
    }
  }
  arrange(items_);
}

void NearestVertex::arrange(std::span<Item> items) {
  if (items.size() < 2) return;
  Bounds bounds;
  for (const Item& item : items) bounds.add(item.point);
  const vec3 size = bounds.size();
  const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
  const std::size_t middle = items.size() / 2;
  std::ranges::nth_element(items, items.begin() + static_cast<std::ptrdiff_t>(middle), {},
                           [axis](const Item& item) { return item.point[axis]; });
  items[middle].axis = axis;
  arrange(items.first(middle));
  arrange(items.subspan(middle + 1));
}

void NearestVertex::search(std::span<const Item> items, vec3 point, const Item*& best) {
  if (items.empty()) return;
  const std::size_t middle = items.size() / 2;
  const Item& item = items[middle];
  if (glm::distance(item.point, point) < glm::distance(best->point, point)) best = &item;
  const float beyond = point[item.axis] - item.point[item.axis];
  const std::span<const Item> lower = items.first(middle), upper = items.subspan(middle + 1);
  search(beyond < 0 ? lower : upper, point, best);
  if (std::abs(beyond) < glm::distance(best->point, point)) search(beyond < 0 ? upper : lower, point, best);
}

VertexRef NearestVertex::to(vec3 point) const {
  assert(!items_.empty());
  const Item* best = items_.data();
  search(items_, point, best);
  return best->vertex;
}

}  // namespace paddock
