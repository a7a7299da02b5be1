#pragma once

#include "paddock/driving/ghost.h"
#include "system/saved_file.h"

/// A best lap's ghost, as its file has it.
namespace paddock::drive {

/// The member `poses`.
Json json_of_lap(std::span<const TimedPose> lap);
/// From the whole file. Empty unless all of it is sound.
std::vector<TimedPose> lap_in(const Json& saved);

}  // namespace paddock::drive
