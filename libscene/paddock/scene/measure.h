#pragma once

#include <cstddef>

#include "paddock/scene/scene.h"

namespace paddock {

/// Over every node with a mesh, drawn or not, instances counted each time.
struct Measurements {
  std::size_t meshes = 0;
  std::size_t vertices = 0;
  std::size_t triangles = 0;
  Bounds bounds;
};

Measurements measure(const Scene& scene);

/// `bounds` in the game's own axes and units.
Bounds source_bounds(const Scene& scene, const Bounds& bounds);

}  // namespace paddock
