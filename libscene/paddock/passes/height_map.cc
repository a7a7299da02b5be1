#include "paddock/passes/height_map.h"

#include <algorithm>
#include <span>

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

bool pierces(vec3 from, vec3 to, const Triangle& triangle) {
  const dvec3 normal = area_normal(triangle);
  if ((glm::dot(normal, dvec3(from - triangle[0])) < 0) == (glm::dot(normal, dvec3(to - triangle[0])) < 0))
    return false;
  dvec3 sides(0);
  for (int i = 0; i < 3; ++i)
    sides[i] = glm::dot(dvec3(to - from), area_normal({from, triangle[i], triangle[(i + 1) % 3]}));
  return glm::all(glm::greaterThanEqual(sides, dvec3(0))) || glm::all(glm::lessThanEqual(sides, dvec3(0)));
}

HeightMap::HeightMap(std::vector<Triangle> triangles) : triangles_(std::move(triangles)) {
  if (!empty()) add_box(0, static_cast<Index>(triangles_.size()));
}

/// Halving by count keeps the tree shallow however far or large one triangle is, and splitting by height too keeps
/// stacked floors apart.
Index HeightMap::add_box(Index first, Index count) {
  constexpr Index kLeafSize = 16, kSamples = 32;
  const std::span<Triangle> part = std::span(triangles_).subspan(first, count);
  const auto index = static_cast<Index>(boxes_.size());
  boxes_.push_back({count <= kLeafSize ? bounds_of(part) : Bounds(), first, count});
  if (count <= kLeafSize) return index;
  const auto place_of = [](const Triangle& triangle) { return triangle[0] + triangle[1] + triangle[2]; };
  Bounds places;
  for (Index i = 0; i < count; i += count / kSamples + 1) places.add(place_of(part[i]));
  const vec3 size = places.size();
  const int axis = size.y > std::max(size.x, size.z) ? 1 : size.x > size.z ? 0 : 2;
  std::ranges::nth_element(part, part.begin() + count / 2, {},
                           [axis](const Triangle& t) { return t[0][axis] + t[1][axis] + t[2][axis]; });
  add_box(first, count / 2);
  const Index second = add_box(first + count / 2, count - count / 2);
  boxes_[index].second = second;
  boxes_[index].bounds = boxes_[index + 1].bounds;
  for (const vec3 corner : {boxes_[second].bounds.min, boxes_[second].bounds.max}) boxes_[index].bounds.add(corner);
  boxes_[index].turned = add_turned_box(boxes_[index]);
  return index;
}

/// None, unless the box has many faces, and one from their middle reaches over half of it.
Index HeightMap::add_turned_box(const Box& box) {
  constexpr Index kFewestFaces = 64;
  // Of the box's distance from the origin: far more than a float's rounding.
  constexpr double kMargin = 1e-6;
  if (box.count < kFewestFaces) return kNoIndex;
  const Triangle& face = triangles_[box.first + box.count / 2];
  const dvec3 along = std::max({face[1] - face[0], face[2] - face[1], face[0] - face[2]},
                               [](vec3 one, vec3 other) { return glm::length(one) < glm::length(other); });
  const dvec3 across = glm::cross(dvec3(area_normal(face)), along);
  if (!(2 * glm::length(along) > glm::length(box.bounds.size())) || across == dvec3(0)) return kNoIndex;

  TurnedBox turned{{glm::normalize(along), glm::normalize(across), glm::normalize(glm::cross(along, across))},
                   dvec3(INFINITY),
                   dvec3(-INFINITY)};
  const double margin = kMargin * (glm::length(box.bounds.min) + glm::length(box.bounds.max));
  for (const Triangle& triangle : std::span(triangles_).subspan(box.first, box.count)) {
    for (const vec3 corner : triangle) {
      const dvec3 place = dvec3(corner) * turned.axes;
      turned.min = glm::min(turned.min, place - margin);
      turned.max = glm::max(turned.max, place + margin);
    }
  }
  turned_boxes_.push_back(turned);
  return static_cast<Index>(turned_boxes_.size() - 1);
}

bool HeightMap::misses_turned_box(const Box& box, dvec3 from, dvec3 to) const {
  if (box.turned == kNoIndex) return false;
  const TurnedBox& turned = turned_boxes_[box.turned];
  const dvec3 one = from * turned.axes, other = to * turned.axes;
  return glm::any(glm::greaterThan(glm::min(one, other), turned.max)) ||
         glm::any(glm::lessThan(glm::max(one, other), turned.min));
}

void HeightMap::search(Index index, Query& query) const {
  const Box& box = boxes_[index];
  const vec3 low = box.bounds.min, high = box.bounds.max, point = query.point;
  if (point.x < low.x || point.x > high.x || point.z < low.z || point.z > high.z) return;
  if (low.y > query.top || high.y < query.bottom || (query.best && high.y <= *query.best)) return;
  if (misses_turned_box(box, {point.x, low.y, point.z}, {point.x, high.y, point.z})) return;
  if (box.second != 0) {
    const bool second_is_higher = boxes_[box.second].bounds.max.y > boxes_[index + 1].bounds.max.y;
    search(second_is_higher ? box.second : index + 1, query);
    return search(second_is_higher ? index + 1 : box.second, query);
  }
  for (const Triangle& triangle : std::span(triangles_).subspan(box.first, box.count)) {
    const std::optional<double> height = height_at(triangle, point);
    if (!height || *height > query.top || *height < query.bottom) continue;
    if (!query.best || *height > *query.best) query.best = static_cast<float>(*height);
  }
}

bool HeightMap::is_pierced(Index index, vec3 from, vec3 to) const {
  const Box& box = boxes_[index];
  if (glm::any(glm::greaterThan(glm::min(from, to), box.bounds.max)) ||
      glm::any(glm::lessThan(glm::max(from, to), box.bounds.min)) || misses_turned_box(box, from, to))
    return false;
  if (box.second != 0) return is_pierced(index + 1, from, to) || is_pierced(box.second, from, to);
  return std::ranges::any_of(std::span(triangles_).subspan(box.first, box.count),
                             [&](const Triangle& triangle) { return pierces(from, to, triangle); });
}

std::optional<float> HeightMap::highest(vec3 point, float above, float below) const {
  Query query{point, point.y + above, point.y - below};
  if (!empty()) search(0, query);
  return query.best;
}

}  // namespace paddock
