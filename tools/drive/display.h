#pragma once

#include "paddock/driving/racer.h"
#include "paddock/render/stage.h"

namespace paddock::drive {

/// Draws a game: the track, its sky, the kart and the figures.
class Display {
 public:
  /// Without a `kart` scene, the kart is a box.
  Display(const pdk::Pack& pack, const pdk_scene* track, const pdk_scene* kart);

  bool from_above = false;
  bool shows_classes = false;

  /// On every core.
  const raster::Canvas& draw(const Racer& racer);

 private:
  View view_of(const Racer& racer);
  void draw_world(raster::Painter& painter, const View& view, const Pose& kart) const;

  raster::Canvas canvas_{960, 540};
  Stage scenery_, collision_;
  std::optional<Stage> sky_, kart_;
  vec3 heading_{0};  ///< The camera's, which lags behind the kart's.
  double drawn_at_ = 0;
};

}  // namespace paddock::drive
