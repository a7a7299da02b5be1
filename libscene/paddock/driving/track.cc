#include "paddock/driving/track.h"

#include "paddock/base/error.h"
#include "paddock/passes/rails.h"

namespace paddock::drive {
namespace {

Surface surface_of(std::string_view material_class) {
  if (material_class == "ice") return {.grip = 0.35F, .drag = 0.8F};
  if (material_class == "snow" || material_class == "dirt") return {.grip = 0.7F, .drag = 1.15F};
  if (material_class == "sand" || material_class == "grass") return {.grip = 0.8F, .drag = 1.4F};
  if (material_class == "water" || material_class == "slow") return {.drag = 2.5F};
  return {.boosts = material_class == "boost", .jumps = material_class == "jump", .resets = material_class == "reset"};
}

}  // namespace

float metre_of(const pdk_scene* scene) {
  const float unit = pdk_get_info(scene)->unit, stated = game_facts_of(scene).metre;
  if (!(unit > 0)) return 1;
  if (stated > 0) return stated * unit;
  // A kart's parameters are in metres.
  return pdk_get_kart(scene) ? unit : 1;
}

Track::Track(pdk::Scene scene) : scene_(std::move(scene)), facts_(game_facts_of(scene_)), metre_(metre_of(scene_)) {
  for (std::uint32_t i = 0; i < pdk_count(scene_, PDK_CLASSES); ++i)
    surfaces_.push_back(surface_of(pdk_class_name(scene_, i)));
  for (std::uint32_t i = 0; i < pdk_count(scene_, PDK_TRIANGLES); ++i) {
    for (const pdk_vec3 corner : pdk_triangle_at(scene_, i)->corners) bounds_.add(from_pdk(corner));
  }
  for (const Pose& box : markers_of_kind("item_box")) item_boxes_.push_back(box.position);
}

std::vector<Pose> Track::markers_of_kind(std::string_view kind) const {
  std::vector<Pose> poses;
  for (std::uint32_t i = 0; i < pdk_count(scene_, PDK_MARKERS); ++i) {
    const pdk_marker& marker = *pdk_marker_at(scene_, i);
    if (pdk_string(scene_, marker.kind) == kind) poses.push_back(from_pdk(marker.pose));
  }
  return poses;
}

const pdk_rail_set* Track::rails() const {
  if (pdk_count(scene_, PDK_RAILS) > 0) return pdk_get_rails(scene_);
  if (!found_rails_) {
    std::vector<Triangle> solid;
    for (std::uint32_t i = 0; i < pdk_count(scene_, PDK_TRIANGLES); ++i) {
      if ((verdict_of(scene_, i).tag & PDK_SOLID) != 0) solid.push_back(from_pdk(pdk_triangle_at(scene_, i)->corners));
    }
    found_rails_ = make_rail_set(find_rails(std::move(solid), metre_));
  }
  return found_rails_.get();
}

vec3 Track::middle_of_gate(std::uint32_t gate) const {
  const pdk_gate& stored = *pdk_gate_at(scene_, gate);
  Bounds bounds;
  for (std::uint32_t i = 0; i < stored.facets.count; ++i) {
    for (const pdk_vec3 corner : pdk_facet_at(scene_, stored.facets.first + i)->corners) bounds.add(from_pdk(corner));
  }
  return bounds.empty() ? from_pdk(pdk_pose_at(scene_, stored.line.first)->position) : bounds.centre();
}

Pose Track::start(std::uint32_t slot) const {
  if (const pdk_course* course = pdk_get_course(scene_); course && course->grid.count > 0) {
    // A grid that is too small gets more rows.
    const std::uint32_t row = slot / course->grid.count;
    Pose pose = from_pdk(*pdk_grid_slot(scene_, slot % course->grid.count));
    if (row == 0) return pose;
    pose.position -= pose.forward * (3 * metre_ * static_cast<float>(row));
    pose.position.y = scene_.ground_height(to_pdk(pose.position + kUp * (2 * metre_))).value_or(pose.position.y);
    return pose;
  }
  if (const std::vector<Pose> starts = markers_of_kind("start"); is_a_park() && !starts.empty()) return starts.front();

  Pose pose;
  double largest = 0;
  for (std::uint32_t i = 0; i < pdk_count(scene_, PDK_TRIANGLES); ++i) {
    const pdk_triangle& face = *pdk_triangle_at(scene_, i);
    const pdk_verdict& verdict = *pdk_verdict_at(scene_, face.verdict);
    const Triangle triangle = from_pdk(face.corners);
    if (verdict.tag != PDK_GROUND || surfaces_[verdict.material_class].resets || area(triangle) <= largest) continue;
    largest = area(triangle);
    pose.position = centroid(triangle);
  }
  if (largest == 0) {
    throw Error(fmt::format("{} has no ground to drive on; if it is a level, read it with --rules level", id()));
  }
  return pose;
}

}  // namespace paddock::drive
