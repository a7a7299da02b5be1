#pragma once

#include "paddock/driving/vehicle.h"

namespace paddock::drive {

struct Ground {
  vec3 point{0};
  vec3 normal = kUp;
  std::uint32_t triangle = 0;
  Surface surface;
};

/// Asks a track where a vehicle can go.
class GroundProbe {
 public:
  GroundProbe(const Track& track, const Abilities& abilities) : track_(track), abilities_(abilities) {}

  std::optional<Ground> below(vec3 point, float depth) const;
  /// The first face in the way, if it is ground.
  std::optional<Ground> landing(vec3 from, vec3 to) const;
  /// KartRider's walls are one-sided, so only those that face the vehicle count.
  bool is_blocked(vec3 from, vec3 to) const;
  /// Whether there is safe ground, and no wall, for `radius` around.
  bool is_clear(const Ground& ground, float radius) const;
  /// Whether one can drive straight from one point on the ground to another.
  bool connects(vec3 from, vec3 to) const;
  /// Whether a way square through a gate, at this point, has room on both sides.
  bool is_well_inside(std::uint32_t gate, vec3 point) const;

 private:
  Ground ground_of(const pdk_hit& hit) const {
    return {from_pdk(hit.point), upward(hit), hit.triangle, track_.surface(hit)};
  }

  const Track& track_;
  Abilities abilities_;
};

}  // namespace paddock::drive
