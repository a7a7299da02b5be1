#include "paddock/scene/measure.h"

#include "paddock/scene/transform.h"

namespace paddock {

Measurements measure(const Scene& scene) {
  Measurements result;
  const std::vector<dmat4> world = world_matrices(scene);
  for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
    if (scene.nodes[i].mesh == kNoIndex) continue;
    ++result.meshes;
    for (const Primitive& primitive : scene.meshes[scene.nodes[i].mesh].primitives) {
      result.vertices += primitive.positions.size();
      result.triangles += primitive.faces.size();
      for (const vec3 position : primitive.positions) result.bounds.add(transform_point(world[i], position));
    }
  }
  return result;
}

Bounds source_bounds(const Scene& scene, const Bounds& bounds) {
  Bounds result;
  if (bounds.empty()) return result;
  // The matrix only swaps, mirrors and scales axes, so opposite corners stay opposite.
  result.add(transform_point(scene.to_source, bounds.min));
  result.add(transform_point(scene.to_source, bounds.max));
  return result;
}

Index fingerprint_of_places(const Scene& scene) {
  constexpr std::uint32_t kMultiplier = 31, kLargest = INT32_MAX;
  constexpr double kStepsInAUnit = 64;
  std::uint32_t fingerprint = 0;
  const auto add = [&](vec3 place) {
    for (int axis = 0; axis < 3; ++axis)
      fingerprint = fingerprint * kMultiplier + static_cast<std::uint32_t>(std::llround(place[axis] * kStepsInAUnit));
  };
  for (const Marker& marker : scene.markers) add(marker.pose.position);
  if (scene.course) add(bounds_of(scene.course->sections.front().gate).centre());
  if (scene.fog) {
    add(scene.fog->color);
    add({scene.fog->start, scene.fog->end, scene.fog->mode});
  }
  for (const Material& material : scene.materials) {
    for (const char letter :
         attribute_or_empty(material.attributes, "surface") + attribute_or_empty(material.attributes, "sound"))
      fingerprint = fingerprint * kMultiplier + static_cast<std::uint8_t>(letter);
  }
  return fingerprint % kLargest;
}

}  // namespace paddock
