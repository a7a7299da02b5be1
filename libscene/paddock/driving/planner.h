#pragma once

#include "paddock/driving/ground_probe.h"

namespace paddock::drive {

enum class Arrival : std::uint8_t { driving, dropping, leaping };

struct Waypoint {
  Ground ground;
  std::uint32_t gate = 0;  ///< The last one passed by then.
  bool is_tight = false;   ///< Close to a wall or an edge.
  Arrival arrival = Arrival::driving;
};

struct Plan {
  enum class End : std::uint8_t { no_way_on, next_lap, finish_or_warp };
  std::vector<Waypoint> waypoints;
  End end = End::no_way_on;
};

/// The cheapest way over the ground from a vehicle, through the gates in order, into its next lap; or as far as there
/// is one. It is found by collision queries alone, since centre lines pass through obstacles.
Plan plan_lap(const Track& track, const Abilities& abilities, const Status& from);

}  // namespace paddock::drive
