#pragma once

#include "paddock/driving/vehicle.h"

/// The rules of a race for the handlings that have no game's: a countdown of three seconds, and respawns and warps
/// that happen at once.
namespace paddock::drive {

/// Does nothing on a track without a course.
void begin_simple_race(const Track& track, std::uint32_t laps, Status& status);

/// Follows a move of the vehicle's foot. With PDK_WARPED among the events, put the vehicle at its respawn_pose().
std::uint32_t follow_simple_race(const Track& track, pdk_race& race, vec3 from, vec3 to, float metre);

Pose respawn_pose(const Track& track, const pdk_race& race, const Pose& start);

}  // namespace paddock::drive
