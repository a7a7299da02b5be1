#pragma once

#include <span>
#include <vector>

#include "paddock/scene/course.h"

namespace paddock {

/// A short closed tour that meets `gates` in their order, passes every waypoint, and avoids going through `walls`.
/// Gives a leg for each gate, from it to the next, both included.
std::vector<std::vector<vec3>> order_waypoints(std::span<const vec3> gates, std::span<const vec3> waypoints,
                                               std::span<const Triangle> walls);

/// Poses that each head for the next point, but the first, which heads along `first_forward`.
std::vector<Pose> line_through(std::span<const vec3> points, vec3 first_forward);

/// Replaces the centre lines of the main line with a closed loop through `points`, which may start anywhere. Throws
/// Error unless the loop passes through the gates, in order.
void replace_route(Course& course, std::span<const vec3> points);

}  // namespace paddock
