#pragma once

#include <span>
#include <vector>

#include "paddock/base/math.h"

namespace paddock::gltf {

/// Of their corners, with its fronts outwards. Triangles that enclose nothing are given back.
std::vector<Triangle> convex_hull(std::vector<Triangle> triangles);

}  // namespace paddock::gltf
