#pragma once

#include "paddock/driving/track.h"
#include "play/display.h"

namespace paddock::drive {

/// A track from above, with -Z at the top: the game's own picture, or else one of the ground around the course.
class Minimap {
 public:
  Minimap(const pdk::Pack& pack, const Track& track);

  /// In a square, with a dot for each of `marks`. The last is the player's, and has a ring.
  void draw(vec2 corner, float side, std::span<const std::pair<vec3, raster::Color>> marks) const;

 private:
  bool take_picture(const pdk::Pack& pack, const pdk_scene* scene);
  void draw_collision(const Track& track);

  std::optional<raster::Texture> texture_;
  vec2 centre_{0}, span_{1};
};

}  // namespace paddock::drive
