#pragma once

#include <span>
#include <vector>

#include "paddock/scene/scene.h"

namespace paddock {

/// For each point, the place of the first that is equal to it.
std::vector<Index> weld_points(std::span<const vec3> points);

/// Triangles as a primitive in which equal points are one vertex.
Primitive weld(std::span<const Triangle> triangles);

}  // namespace paddock
