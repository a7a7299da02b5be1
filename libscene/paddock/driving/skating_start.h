#pragma once

#include "paddock/driving/track.h"

namespace paddock::drive {

/// For a level with no course: its marker of the kind "start"; or a run-up to a long rail that a jump can reach;
/// or where a kart would start.
Pose skating_start(const Track& track);

}  // namespace paddock::drive
