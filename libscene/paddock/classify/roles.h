#pragma once

#include "paddock/scene/verdict.h"

namespace paddock {

/// Adds a marker for each connected patch of marker faces.
void add_markers_from_roles(ClassifiedScene& classified);

/// Gives a scene that has gate faces, and no course of its own, a course. A gate's number ends its material's name;
/// the one without is the start. Markers of the kinds "waypoint" and "start" give the centre lines and the grid.
void add_course_from_roles(ClassifiedScene& classified);

}  // namespace paddock
