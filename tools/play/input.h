#pragma once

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
  click
};

struct Input {
  static constexpr std::uint32_t bit_of(Button button) { return 1U << static_cast<std::uint32_t>(button); }

  /// Also if it was tapped within this frame.
  bool is_down(Button button) const { return ((held | pressed) & bit_of(button)) != 0; }
  bool was_pressed(Button button) const { return (pressed & bit_of(button)) != 0; }
  /// Again and again while it is held.
  bool repeats(Button button) const { return ((pressed | repeated) & bit_of(button)) != 0; }

  std::uint32_t held = 0, pressed = 0, repeated = 0;
  vec2 mouse{-1};  ///< In pixels.
  float wheel = 0;
  float seconds = 1.0F / 60;  ///< Since the frame before, and at most a tenth.
};

}  // namespace paddock::play
