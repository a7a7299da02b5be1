#pragma once

#include "dismount/fall_view.h"
#include "play/menu.h"

namespace paddock::dismount {

/// The push to come, as the player sets it: with the menu's rows, the mouse, and the moment of the pulsing meter.
class Aiming {
 public:
  /// The figure must outlive it.
  Aiming(const Figure& figure, const Push& first, bool holds_meter)
      : figure_(figure), push_(first), holds_meter_(holds_meter) {}

  /// With the meter as it was last drawn, which is what the player went by.
  const Push& push() const { return push_; }

  void choose(play::Menu& menu);
  /// A click on a body chooses it, and a drag aims. `is_free` says that the mouse is over no menu.
  void take_mouse(const play::Input& input, const play::Display& display, const FallView& view, bool is_free);
  void pulse_and_draw_meter(play::Display& display, float seconds);

 private:
  const Figure& figure_;
  Push push_;
  bool holds_meter_;
  double pulsed_seconds_ = 0;
  std::optional<vec2> dragged_from_;
};

}  // namespace paddock::dismount
