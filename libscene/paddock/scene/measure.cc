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

}  // namespace paddock
