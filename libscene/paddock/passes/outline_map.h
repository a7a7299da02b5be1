#pragma once

#include "paddock/scene/verdict.h"

/// A track's road, as it is seen from above: the ground near its centre lines, without the verges.
namespace paddock {

/// A square of `side` pixels with all the course in it, and no picture. The scene must have a course.
Minimap frame_around_course(const ClassifiedScene& track, std::uint32_t side);
/// Whether the frame shows all of the course.
bool shows_course(const Minimap& frame, const Course& course);

/// Whether the roads differ by more than a few pixels of this frame. Both scenes must have a course.
bool outlines_differ(const ClassifiedScene& before, const ClassifiedScene& after, const Minimap& frame);

/// A white road with a dark edge and a red start, on a clear ground.
Pixels draw_outline(const ClassifiedScene& track, const Minimap& frame);

}  // namespace paddock
