#pragma once

#include "drive/planner.h"

namespace paddock::drive {

/// Presses the keys that follow a planned lap, and backs out and plans again when that goes wrong.
class Autopilot {
 public:
  /// Call it once before each step.
  Controls choose(const Game& game);

 private:
  void plan(const Game& game);
  void follow(vec3 position);
  bool needs_new_plan(const Game& game) const;

  std::vector<Waypoint> path_;
  std::vector<float> speeds_;
  std::size_t nearest_ = 0;
  std::uint32_t planned_lap_ = 0;
  double planned_at_ = 0;
  double moved_at_ = 0;
  double reverse_until_ = 0;
};

}  // namespace paddock::drive
