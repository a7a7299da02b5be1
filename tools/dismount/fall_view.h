#pragma once

#include "paddock/ragdoll/fall.h"
#include "play/display.h"
#include "play/game_data.h"
#include "play/solids.h"

namespace paddock::dismount {

/// The stairs and the figure, which reddens where it is hit.
class FallView {
 public:
  /// The figure must outlive it.
  FallView(const play::LoadedScene& ragdoll, const Figure& figure);

  /// From following the figure to watching it from two of the game's fixed places, and round again.
  void next_camera() { camera_ = (camera_ + 1) % 3; }
  /// What draws the figure `share` of the way from one moment to the next; with `aim`, also the push to come. `seconds`
  /// have passed since the last call.
  play::Display::Paint painting(const Moment& from, const Moment& to, float share, const std::optional<Push>& aim,
                                float aspect, float seconds);

  /// The body of the figure at rest that the last painting shows at that point, which is in shares of the frame.
  std::optional<std::size_t> part_at(vec2 point) const;

 private:
  void move_camera(vec3 figure, bool is_aiming, float seconds);

  const Figure& figure_;
  pdk::Scene scene_;
  DrawList bodies_;
  play::Triangles stairs_;
  int camera_ = 0;
  float aspect_ = 1;
  std::optional<std::pair<vec3, vec3>> eye_and_target_;
};

}  // namespace paddock::dismount
