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

/// Of what an export for editing says twice: the markers, which have models; the start gate, which has a grid; the
/// fog, which is among the attributes too; and the words of surfaces, which have classes.
Index fingerprint_of_places(const Scene& scene);

}  // namespace paddock
