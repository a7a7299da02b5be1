#pragma once

#include <span>

#include "paddock/passes/height_map.h"
#include "paddock/scene/course.h"

namespace paddock {

/// A course with gates at even distances along `points`, of which the first is on the start line. It is a circuit
/// unless `open`. The points are put on `ground`, if that is given. Throws Error if most of them are not over it.
Course course_along(std::span<const vec3> points, bool open, const HeightMap* ground);

}  // namespace paddock
