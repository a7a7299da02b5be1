#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "paddock/scene/scene.h"

namespace paddock {

constexpr std::string_view kScenery = "scenery";
constexpr std::string_view kUnclassified = "unclassified";
/// A rules file may declare more.
constexpr std::array<std::string_view, 17> kBuiltInClasses{"road",  "dirt",  "sand",    "grass",  "snow",       "ice",
                                                           "stone", "wood",  "metal",   "water",  "slow",       "boost",
                                                           "jump",  "reset", "barrier", kScenery, kUnclassified};

/// The tag that a solid face gets from its slope; none if it has no area. `flattest_wall` is the slope limit's cosine.
inline Tag tag_by_slope(const Triangle& triangle, double flattest_wall) {
  const dvec3 normal = area_normal(triangle);
  const double limit = flattest_wall * glm::length(normal);
  return normal == dvec3(0) ? Tag::none : normal.y > limit ? Tag::ground : normal.y < -limit ? Tag::ceiling : Tag::wall;
}

/// What a face is.
struct Verdict {
  bool drawn = true;
  Tag tag = Tag::none;
  bool zero_area = false;  ///< Solid, but with no area and so no tag: counted, and left out of collision.
  Role role = Role::none;
  std::string material_class;
  std::string marker_kind;
  Reason why_drawn, why_solid, why_class, why_role;

  /// The one reason to show where there is room for only one.
  const Reason& deciding() const {
    for (const Reason* reason : {&why_role, &why_class, &why_drawn}) {
      if (!reason->rule.empty()) return *reason;
    }
    return why_solid;
  }
  /// Water that things pass through, as opposed to solid ground that only sounds wet.
  bool is_water_sheet() const {
    return material_class == "water" && tag == Tag::none && !zero_area && role == Role::none;
  }
  bool operator==(const Verdict&) const = default;
};

inline bool is_solid(const Verdict& verdict) { return verdict.tag != Tag::none || verdict.zero_area; }

/// Faces of one primitive, under one node, that share a verdict.
struct FaceGroup {
  Index node = 0;
  Index primitive = 0;
  Verdict verdict;
  std::vector<Index> faces;
};

/// Lies beside a Scene. Every face of every node is in exactly one group, and groups are ordered by node and primitive.
struct Classification {
  std::string rule_set;
  std::vector<FaceGroup> groups;
  std::optional<double> slope_limit;  ///< Degrees; not known of a pack.
};

/// What every exporter takes.
struct ClassifiedScene {
  Scene scene;
  Classification classification;
};

inline const Primitive& primitive_of(const Scene& scene, const FaceGroup& group) {
  return scene.meshes[scene.nodes[group.node].mesh].primitives[group.primitive];
}

inline const Material& material_of(const Scene& scene, const FaceGroup& group) {
  return scene.materials[primitive_of(scene, group).material];
}

}  // namespace paddock
