#pragma once

#include <string>

#include "paddock/base/math.h"

namespace paddock::play {

/// What a key or a gamepad's button means. One may mean several.
enum class Button : std::uint8_t {
  up,
  down,
  left,
  right,
  confirm,
  back,
  pause,
  throttle,
  brake,
  drift,
  item,
  respawn,
  view,
  classes,
  autopilot,
  hud,
  wireframe,
  box,
  vectors,
  telemetry,
  editor,
  ghost,
  jump,
  flip,
  trick,
  escape,
  page_up,
  page_down,
  music,
  effects,
  click
};

/// A bit for each Button.
using ButtonSet = std::uint64_t;

struct Input {
  static constexpr ButtonSet bit_of(Button button) { return ButtonSet{1} << static_cast<std::uint32_t>(button); }

  /// Also if it was tapped within this frame.
  bool is_down(Button button) const { return ((held | pressed) & bit_of(button)) != 0; }
  bool was_pressed(Button button) const { return (pressed & bit_of(button)) != 0; }
  /// Again and again while it is held.
  bool repeats(Button button) const { return ((pressed | repeated) & bit_of(button)) != 0; }

  ButtonSet held = 0, pressed = 0, repeated = 0;
  vec2 mouse{-1};  ///< In pixels.
  float wheel = 0;
  std::string typed;          ///< While the window takes text.
  std::string dropped;        ///< The path of a file or folder that has been dropped on the window.
  float seconds = 1.0F / 60;  ///< Since the frame before, and at most a tenth.
};

}  // namespace paddock::play
