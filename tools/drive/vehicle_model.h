#pragma once

#include "drive/lineup.h"
#include "drive/rider.h"
#include "play/solids.h"

namespace paddock::drive {

/// A vehicle's model, with wheels that roll and steer, and its rider. It faces +Z and stands on y = 0, in the track's
/// units.
class VehicleModel {
 public:
  /// A vehicle that is missing or has nothing to draw is a box. `metre` is the track's.
  VehicleModel(play::GameData& data, const Lineup& lineup, std::optional<Rgba> paint, float metre);

  /// Null for a box.
  const pdk_scene* scene() const { return scene_of(vehicle_); }
  const Bounds& bounds() const { return bounds_; }
  /// `view` is from within the vehicle's frame.
  void draw(raster::Painter& painter, View view, const Presentation& shown, const Going& going, bool blended) const;

 private:
  struct Piece {
    std::unique_ptr<DrawList> draw_list;
    glm::mat4 placement{1};
  };
  struct OwnWheel {
    std::vector<std::uint32_t> nodes;
    vec3 centre{0};
    float radius = 0;
  };

  void take_body(const play::LoadedScene& vehicle, std::optional<Rgba> paint);
  void find_own_wheels(const pdk_scene* scene);
  void take_rider(play::GameData& data, const std::string& id, std::optional<Rgba> paint);
  void take_part(const play::LoadedScene& loaded, VehiclePart part);

  float metre_;
  Piece body_, tyre_;  ///< The tyre is of radius 1, about +X; only a body without wheels has one.
  std::vector<Piece> parts_;
  std::optional<play::LoadedScene> vehicle_;
  std::unique_ptr<Rider> rider_;
  std::uint32_t seat_ = PDK_NONE;
  float rider_scale_ = 1;
  std::vector<OwnWheel> own_wheels_;
  Bounds bounds_;
};

}  // namespace paddock::drive
