#pragma once

#include "paddock/scene/course.h"

namespace paddock::report {

/// Where a gate is, or its line begins if it has no faces.
vec3 middle_of(const Section& section);

struct RouteGap {
  Index gate = 0;  ///< The one before it.
  double length = 0;
};

/// Where the main line warps, or a gate's line ends far from where the next begins.
std::vector<RouteGap> gaps_in_main_line(const Course& course);

}  // namespace paddock::report
