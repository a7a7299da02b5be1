#pragma once

#include <vector>

#include "paddock.hpp"
#include "paddock/scene/runtime_types.h"

namespace paddock::drive {

/// What a material class does to a kart.
struct Surface {
  float grip = 1;
  float drag = 1;
  bool boosts = false, jumps = false, resets = false;
};

/// Wheels stand on faces that are flat enough, whichever way they point.
constexpr pdk_filter kWheelFilter{.tags = PDK_GROUND | PDK_CEILING};

/// A scene, as a kart sees it.
class Track {
 public:
  explicit Track(pdk::Scene scene);

  const pdk::Scene& scene() const { return scene_; }
  const Surface& surface(const pdk_hit& hit) const { return surfaces_[hit.material_class]; }
  /// Of the collision faces.
  const Bounds& bounds() const { return bounds_; }
  /// Pole position; with no course, the middle of the largest face of ground. Throws Error if there is neither.
  Pose start() const;

 private:
  pdk::Scene scene_;
  std::vector<Surface> surfaces_;
  Bounds bounds_;
};

/// A face's normal, turned up.
inline vec3 upward(const pdk_hit& hit) { return from_pdk(hit.normal) * (hit.normal.y < 0 ? -1.0F : 1.0F); }
inline vec3 level(vec3 v) { return {v.x, 0, v.z}; }

}  // namespace paddock::drive
