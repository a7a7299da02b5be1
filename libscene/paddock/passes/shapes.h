#pragma once

#include <span>

#include "paddock/scene/scene.h"

/// Simple solids around the origin, with normals and texture coordinates. Round ones stand along Y.
namespace paddock {

Primitive box_shape(vec3 size);
/// Turns an outline of (radius, height) points, given from the bottom up.
Primitive revolved_shape(std::span<const vec2> outline, int segments);
/// `length` includes the caps. A capsule no longer than it is wide is a sphere.
Primitive capsule_shape(float radius, float length);
/// `shaft` is the distance between the centres of its caps.
Primitive tapered_capsule_shape(float bottom_radius, float top_radius, float shaft);
Primitive cylinder_shape(float bottom_radius, float top_radius, float height);

}  // namespace paddock
