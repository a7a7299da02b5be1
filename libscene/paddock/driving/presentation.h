#pragma once

#include <optional>

#include "paddock/scene/runtime_types.h"

namespace paddock::drive {

struct ShownWheel {
  vec3 mount{0};   ///< In the vehicle's frame: where its ray starts.
  float ray = 0;   ///< The ray's length.
  float lift = 0;  ///< How much higher to draw it.
  float compression = 0;
  std::uint32_t triangle = PDK_NONE;  ///< What it stands on.
};

/// A new cross-section of the two skid marks.
struct SkidSection {
  std::array<std::array<vec3, 2>, 2> corners{};
  float distance = 0;  ///< Metres along the marks.
  bool begins = false;
};

/// One who stands on a board, whose deck has the vehicle's pose.
struct ShownSkater {
  Pose stance;                   ///< Upright, with the feet on the deck.
  quat deck{1, 0, 0, 0};         ///< Without the jump of the key that turns it over.
  float crouch = 0, fallen = 0;  ///< From 0 to 1.
};

/// What is seen and heard of a vehicle after a frame, in the pack's units. None of it acts on the race.
struct Presentation {
  Pose camera;
  float vertical_fov = 1;
  bool camera_avoids_walls = true;
  float fade = 0;  ///< Towards black.

  Bounds body;                     ///< What collides, in the vehicle's frame.
  std::vector<ShownWheel> wheels;  ///< Front left, front right, rear left, rear right, and any more.
  float steering = 0;              ///< From -1 to 1, without the jumps of the keys.
  float rolled = 0;                ///< The distance that the wheels have rolled.
  std::optional<SkidSection> skid;
  std::optional<ShownSkater> skater;
  std::uint32_t taken_box = PDK_NONE;  ///< The marker of an item box that is gone for the moment.

  float revs = 0;  ///< From 0 to 1.
  float engine_volume = 0, engine_rate = 1, crash_volume = 0, landing_volume = 0;
};

/// A model's inner state, in words.
using Readings = std::vector<std::pair<std::string_view, std::string>>;

}  // namespace paddock::drive
