#pragma once

#include "paddock/scene/course.h"

namespace paddock::report {

struct RouteGap {
  Index gate = 0;  ///< The one before it.
  double length = 0;
};

/// Where the main line warps, or a gate's line ends far from where the next begins.
std::vector<RouteGap> gaps_in_main_line(const Course& course);

}  // namespace paddock::report
