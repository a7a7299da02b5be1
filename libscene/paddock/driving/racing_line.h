#pragma once

#include <deque>
#include "paddock/driving/planner.h"

namespace paddock::drive {

/// A plan with its corners rounded off, and a speed for each point.
struct RacingLine {
  struct Point {
    vec3 position{0};
    float distance = 0;  ///< From the first, seen from above.
    float speed = 0, grip = 1;
    std::uint32_t gate = 0;
    bool needs_speed = false;  ///< It leads to a leap, or lies in one.
  };

  /// Beyond its end, the line goes straight on.
  vec3 at(float distance, std::size_t from) const;
  /// The nearest point among `from` and the few after it.
  std::size_t nearest(vec3 position, std::size_t from) const;
  /// Whether a racer at that point, with that gate behind it, has missed none.
  bool agrees_with(std::size_t point, std::uint32_t gate) const;
  float distance_left(std::size_t point) const { return points.back().distance - points[point].distance; }

  std::vector<Point> points;
  Plan::End end = Plan::End::no_way_on;
};

struct PlaceOnLine {
  const RacingLine* line = nullptr;
  std::size_t point = 0;
};

/// The lines that have been planned on a track. Planning is slow, so racers and laps share them.
class RacingLines {
 public:
  /// A place within `reach` that the vehicle can drive straight to, on a line that has some way to go.
  std::optional<PlaceOnLine> find(const Track& track, const Vehicle& vehicle, float reach) const;
  /// From where the vehicle is.
  PlaceOnLine plan(const Track& track, const Vehicle& vehicle);

 private:
  std::deque<RacingLine> lines_;
};

}  // namespace paddock::drive
