#pragma once

#include "paddock/formats/one_s/one_s.h"
#include "paddock/scene/scene.h"

namespace paddock::kartrider {

/// The nodes that hold the parts of one `.1s` node's transform. They are the same node unless its basis had to be
/// split.
struct MotionTarget {
  Index outer = 0;  ///< Position and basis.
  Index inner = 0;  ///< Scale.
};

/// Adds the channels of a PRSTontroller to the scene. Controllers with one period share an animation, so each loops
/// cleanly. Returns how many keys it made.
std::size_t add_motion(Scene& scene, const one_s::Controller& controller, MotionTarget target, std::string_view name);

}  // namespace paddock::kartrider
