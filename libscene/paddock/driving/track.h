#pragma once

#include <vector>

#include "paddock.hpp"
#include "paddock/scene/pack_notes.h"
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
  std::string id() const { return pdk_string(scene_, pdk_get_info(scene_)->id); }
  const Surface& surface(const pdk_hit& hit) const { return surfaces_[hit.material_class]; }
  /// Of the collision faces.
  const Bounds& bounds() const { return bounds_; }
  /// It has rails, and no course.
  bool is_a_park() const { return pdk_count(scene_, PDK_RAILS) > 0 && !pdk_get_course(scene_); }
  /// A place on the grid; or a park's marker of the kind "start"; or the middle of the largest face of ground. Throws
  /// Error if there is none of these.
  Pose start(std::uint32_t slot = 0) const;
  vec3 middle_of_gate(std::uint32_t gate) const;
  std::vector<Pose> markers_of_kind(std::string_view kind) const;
  const std::vector<vec3>& item_boxes() const { return item_boxes_; }
  const GameFacts& facts() const { return facts_; }
  float metre() const { return metre_; }
  /// The scene's own. If it has none, they are found on the first call, which must be the only one at the time.
  const pdk_rail_set* rails() const;

 private:
  pdk::Scene scene_;
  std::vector<Surface> surfaces_;
  Bounds bounds_;
  std::vector<vec3> item_boxes_;
  GameFacts facts_;
  float metre_ = 1;
  mutable std::shared_ptr<const pdk_rail_set> found_rails_;
};

/// In the pack's units. A scene of no known game is taken to be in metres.
float metre_of(const pdk_scene* scene);

/// A face's normal, turned up.
inline vec3 upward(const pdk_hit& hit) { return from_pdk(hit.normal) * (hit.normal.y < 0 ? -1.0F : 1.0F); }
inline const pdk_verdict& verdict_of(const pdk_scene* scene, std::uint32_t triangle) {
  return *pdk_verdict_at(scene, pdk_triangle_at(scene, triangle)->verdict);
}
/// Seen from above, and positive to the left.
inline float angle_between(vec3 from, vec3 to) {
  return std::atan2(from.z * to.x - from.x * to.z, from.x * to.x + from.z * to.z);
}
inline vec3 level(vec3 v) { return {v.x, 0, v.z}; }

}  // namespace paddock::drive
