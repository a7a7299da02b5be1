#pragma once

#include "drive/game.h"

namespace paddock::drive {

struct Waypoint {
  vec3 position{0};
  std::uint32_t gate = 0;  ///< The last one passed by then.
  float grip = 1;
  bool is_tight = false;    ///< Close to a wall or an edge.
  bool is_landing = false;  ///< Reached by a drop.
};

/// The cheapest way over the ground from the kart, through the gates in order, to the end of its lap; or as far as
/// there is one. It is found by collision queries alone, since centre lines pass through obstacles.
std::vector<Waypoint> plan_lap(const Game& game);

}  // namespace paddock::drive
