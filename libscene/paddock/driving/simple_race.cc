#include "paddock/driving/simple_race.h"

namespace paddock::drive {

void begin_simple_race(const Track& track, std::uint32_t laps, Status& status) {
  constexpr int kCountdownMs = 3000;
  if (pdk_race_begin(track.scene(), laps, &status.race) != 0) status.clock.now = -kCountdownMs;
}

std::uint32_t follow_simple_race(const Track& track, pdk_race& race, vec3 from, vec3 to, float metre) {
  // A gate may end at the road, so it is a point above the foot that goes through.
  const std::uint32_t events =
      pdk_race_move(track.scene(), &race, to_pdk(from + kUp * metre), to_pdk(to + kUp * metre));
  const std::uint32_t warp = race.lap > 0 ? pdk_warp_target(track.scene(), &race) : PDK_NONE;
  return warp == PDK_NONE ? events : events | PDK_WARPED | pdk_race_set_gate(track.scene(), &race, warp);
}

Pose respawn_pose(const Track& track, const pdk_race& race, const Pose& start) {
  const pdk_pose* pose = race.lap > 0 ? pdk_respawn_pose(track.scene(), &race) : nullptr;
  return pose ? from_pdk(*pose) : start;
}

}  // namespace paddock::drive
