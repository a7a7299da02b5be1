#pragma once

#include "drive/effects.h"
#include "drive/toggles.h"
#include "drive/vehicle_model.h"
#include "paddock/driving/ghost.h"
#include "paddock/driving/race.h"
#include "play/display.h"

namespace paddock::drive {

/// The world of a race: the track, its sky, the vehicles and their effects. It only reads the race.
class RaceView {
 public:
  /// The race must outlive it.
  RaceView(play::GameData& data, const play::LoadedScene& track, const Lineup& lineup, const Race& race);

  /// Call it after each step.
  void watch();
  /// What draws the world as it will be `ahead` seconds after the last step, which keeps motion smooth at any frame
  /// rate.
  play::Display::Paint painting(const Toggles& toggles, const Ghost& ghost, float aspect, float ahead = 0);
  Pose eye(const Toggles& toggles) const { return camera(toggles, 1, 0).second; }
  /// A pack with no pictures has little but its collision to show.
  bool is_bare() const { return is_bare_; }

 private:
  struct Frame;
  std::pair<View, Pose> camera(const Toggles& toggles, float aspect, float ahead) const;
  void paint(raster::Painter& painter, const Frame& frame) const;
  bool is_box_gone(vec3 place) const;
  void paint_skaters(raster::Painter& painter, const Frame& frame, bool blended) const;
  void paint_vehicles(raster::Painter& painter, const Frame& frame, bool blended) const;

  const Race& race_;
  DrawList scenery_, collision_;
  std::optional<pdk::Scene> sky_scene_;
  std::optional<DrawList> sky_;
  std::optional<raster::Fog> fog_;
  std::vector<VehicleModel> models_;  ///< None for skaters.
  std::vector<Rgba> shirts_;
  /// The nodes of the item boxes' models, each with the place of its box.
  std::vector<std::pair<std::uint32_t, vec3>> box_nodes_;
  SkidMarks skid_marks_;
  bool is_bare_;
};

/// The paint of an opponent, from 1.
const NamedPaint& paint_of_opponent(const Lineup& lineup, std::size_t racer);

}  // namespace paddock::drive
