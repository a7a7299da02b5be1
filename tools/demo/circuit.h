#pragma once

#include <vector>

#include "paddock/scene/course.h"

namespace paddock::demo {

/// A point on the middle of a road, in the Scene's axes. `up` leans where the road is banked.
struct Station : Pose {
  float half_width = 0;
  float distance = 0;  ///< Along the road.

  vec3 left() const { return glm::cross(up, forward); }
  /// `across` is -1 at the right edge and 1 at the left; `beyond` goes on past that.
  vec3 at(float across, float beyond = 0) const {
    return position + left() * (across * half_width + std::copysign(beyond, across));
  }
};

using Road = std::vector<Station>;

/// The lie of the demo's land and roads.
class Circuit {
 public:
  static constexpr std::size_t kStationsPerLeg = 16;
  /// The control points at which the shortcut leaves the main road and joins it again.
  static constexpr std::size_t kForkLeg = 10;
  static constexpr std::size_t kJoinLeg = 15;
  static constexpr float kWaterLevel = 8;
  static constexpr vec2 kLow{20, -620};
  static constexpr vec2 kHigh{740, -20};

  Circuit();

  /// Closed: its last station is its first again.
  const Road& main_road() const { return main_road_; }
  const Road& shortcut() const { return shortcut_; }

  float ground_height(vec2 place) const;
  /// From the edge of the nearest road; negative on it.
  float distance_to_road(vec2 place) const;
  /// From 1 in the middle of the lake to 0 on dry land.
  static float lake_depth(vec2 place);

 private:
  Road main_road_;
  Road shortcut_;
};

inline vec2 plan(vec3 point) { return {point.x, point.z}; }
const Station& nearest_station(const Road& road, vec2 place);

}  // namespace paddock::demo
