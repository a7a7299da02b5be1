#pragma once

#include "paddock/audit/audit.h"

namespace paddock {

/// What came of letting the autopilot drive one lap with the track's own handling.
struct DrivenLap {
  std::string handling;
  std::optional<double> seconds;  ///< If it got round.
  std::uint32_t respawns = 0;
  vec3 position{0};  ///< Where it stuck, or first had to respawn.
  std::uint32_t gate = 0;
  std::string gate_label;        ///< The same gate, by the number that its author gave it.
  std::string by_gate;           ///< The first gate of the way that it had to take; empty if it could choose.
  bool misses_the_way = false;   ///< It has not got onto that way. Its position is then the fork's.
  bool may_need_a_leap = false;  ///< That way lies below a ledge, so a player with a booster may get there.
};

/// The first lap takes whichever ways the autopilot likes. One more is driven for each way of a branch that no earlier
/// lap has taken. The scene must have a course.
std::vector<DrivenLap> drive_every_way(const ClassifiedScene& classified);

/// Nothing for a lap without trouble.
std::optional<Finding> finding_of(const DrivenLap& lap);

}  // namespace paddock
