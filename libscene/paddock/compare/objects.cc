#include "paddock/compare/objects.h"

#include <algorithm>

#include "paddock/compare/difference.h"
#include "paddock/scene/name_tags.h"
#include "paddock/scene/transform.h"

namespace paddock {

Triangle ObjectFace::triangle() const {
  const std::vector<vec3>& points =
      primitive->bind_positions.empty() ? primitive->positions : primitive->bind_positions;
  return {points[corners()[0]], points[corners()[1]], points[corners()[2]]};
}

SceneObjects::SceneObjects(const ClassifiedScene& classified)
    : classified_(classified), timeline_(classified.scene), objects_(classified.scene.nodes.size()) {
  const std::vector<dmat4> world = world_matrices(scene());
  std::vector<bool> has_children(size());
  for (const Node& each : scene().nodes) {
    if (each.parent != kNoIndex) has_children[each.parent] = true;
  }
  for (Index i = 0; i < size(); ++i) {
    const Node& own = node(i);
    SceneObject& object = objects_[i];
    object.name = plain_name(own.name);
    object.world = world[i];
    object.lever = glm::length(dvec3(world[i][3]));
    object.shows_marker = find_attribute(own.attributes, kModelOfAttribute) != nullptr;
    if (own.parent == kNoIndex) continue;
    SceneObject& parent = objects_[own.parent];
    object.lever = std::max(object.lever, parent.lever);
    object.shows_marker = object.shows_marker || parent.shows_marker;
    object.is_part = is_part_name(own.name) && own.mesh != kNoIndex && !has_children[i] && timeline_.mover_of(i) != i &&
                     timeline_.switch_of(i) != i && places_alike(parent.world, world[i], {}, object.lever);
    (object.is_part ? parent.parts : parent.children).push_back(i);
  }
  for (const FaceGroup& group : classified.classification.groups) {
    SceneObject& object = objects_[objects_[group.node].is_part ? node(group.node).parent : group.node];
    for (const Index face : group.faces) {
      const ObjectFace& added =
          object.faces.emplace_back(ObjectFace{&primitive_of(scene(), group), face, &group.verdict});
      for (const vec3 corner : added.triangle()) object.bounds.add(corner);
    }
  }
  // Groups go by slope, but instances of one mesh should list its faces alike.
  for (SceneObject& object : objects_) {
    for (auto first = object.faces.begin(); first != object.faces.end();) {
      const auto last = std::find_if(first, object.faces.end(),
                                     [&](const ObjectFace& face) { return face.primitive != first->primitive; });
      std::ranges::sort(first, last, {}, &ObjectFace::face);
      first = last;
    }
  }
}

std::array<vec3, 8> corners_of(const Bounds& bounds) {
  const Bounds box = bounds.empty() ? Bounds{vec3(-1), vec3(1)} : bounds;
  std::array<vec3, 8> corners;
  auto* next = corners.begin();
  for (const float x : {box.min.x, box.max.x}) {
    for (const float y : {box.min.y, box.max.y}) {
      for (const float z : {box.min.z, box.max.z}) *next++ = {x, y, z};
    }
  }
  return corners;
}

double rounding_at(dvec3 place, double lever) {
  // For what lies at the origin.
  constexpr double kLeast = 1e-7;
  return kLeast + kRelativeRounding * (glm::length(place) + lever);
}

bool places_alike(const dmat4& a, const dmat4& b, const Bounds& bounds, double lever) {
  lever = std::max(lever, glm::length(dvec3(a[3])));
  return std::ranges::all_of(corners_of(bounds), [&](vec3 corner) {
    const glm::dvec4 point(corner, 1);
    return glm::distance(a * point, b * point) <= rounding_at(a * point, lever);
  });
}

bool is_invertible(const dmat4& matrix) {
  constexpr double kFlattest = 1e-9;
  const dmat3 basis(matrix);
  const double longest = std::max({glm::length(basis[0]), glm::length(basis[1]), glm::length(basis[2])});
  return std::abs(glm::determinant(basis)) > kFlattest * longest * longest * longest;
}

}  // namespace paddock
