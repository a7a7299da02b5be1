// Pairing works from the surest evidence to the weakest. Each pass takes only what is still free, so an object that has
// not been touched is never mistaken for one that has. A node without faces has little to go by, and mostly follows
// its children or its parent. Every pass is a sort, so twenty thousand copies of one tree cost no more than that.
#include "paddock/compare/pairing.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "paddock/compare/nearby.h"
#include "paddock/scene/name_tags.h"
#include "paddock/scene/transform.h"

namespace paddock {
namespace {

std::uint64_t hash_of(std::string_view bytes) { return std::hash<std::string_view>()(bytes); }

std::uint64_t mixed(std::uint64_t hash, std::uint64_t more) {
  const std::array both{hash, more};
  return hash_of(as_text(raw_bytes(both)));
}

/// What an object can be recognised by.
struct Traits {
  std::uint64_t name = 0;
  std::uint64_t shape = 0;      ///< Of the points in its own frame, in any order and however often each is used.
  std::uint64_t materials = 0;  ///< Of their names.
  Bounds world_bounds;
};

Traits traits_of(const SceneObjects& objects, Index node) {
  const SceneObject& object = objects[node];
  Traits traits{.name = hash_of(object.name)};
  std::vector<std::uint64_t> points;
  std::set<std::string_view> materials;
  for (const ObjectFace& face : object.faces) {
    const Triangle triangle = face.triangle();
    // Blender drops a face that has no area.
    if (area(triangle) == 0) continue;
    materials.insert(objects.material_of(face).name);
    for (const vec3 corner : triangle) {
      // Adding 0 takes the sign off a zero.
      const vec3 point = corner + 0.0F;
      points.push_back(hash_of(as_text(raw_bytes(std::span(&point, 1)))));
      traits.world_bounds.add(transform_point(object.world, corner));
    }
  }
  std::ranges::sort(points);
  points.erase(std::unique(points.begin(), points.end()), points.end());
  if (!points.empty()) traits.shape = hash_of(as_text(raw_bytes(points)));
  for (const std::string_view name : materials) traits.materials += hash_of(name);
  return traits;
}

enum class Where : std::uint8_t { anywhere, same_frame, same_bounds };

/// What the two of a pair must share.
struct Evidence {
  bool name = false, shape = false, materials = false;
  bool parent = false;  ///< Their parents are a pair, or neither has one.
  Where where = Where::anywhere;
  bool needs_faces = true;
};

class ObjectPairer {
 public:
  ObjectPairer(const SceneObjects& before, const SceneObjects& after)
      : pairing(before.size(), after.size()), before_(before), after_(after) {
    for (Index i = 0; i < before.size(); ++i) traits_before_.push_back(traits_of(before, i));
    for (Index i = 0; i < after.size(); ++i) traits_after_.push_back(traits_of(after, i));
  }

  void pair_by(const Evidence& evidence) {
    NearbyItems waiting;
    for (Index i = 0; i < after_.size(); ++i) {
      const Traits& traits = traits_after_[i];
      if (is_free_after(i) && (traits.shape != 0 || !evidence.needs_faces))
        waiting.add(key_of(evidence, traits, after_.node(i).parent), place_of(evidence, after_[i], traits), i);
    }
    // Parents come first, so a pair that is made here already counts for its children.
    for (Index i = 0; i < before_.size(); ++i) {
      const Traits& traits = traits_before_[i];
      const Index parent = before_.node(i).parent;
      const Index new_parent = parent == kNoIndex ? kNoIndex : pairing.successors[parent];
      if (!is_free_before(i) || (traits.shape == 0 && evidence.needs_faces)) continue;
      if (evidence.parent && parent != kNoIndex && new_parent == kNoIndex) continue;
      const dvec3 place = place_of(evidence, before_[i], traits);
      const Index other = waiting.take(key_of(evidence, traits, new_parent), place, rounding_at(place, lever_of(i)),
                                       [&](Index candidate) { return lie_alike(evidence.where, i, candidate); });
      if (other != kNoIndex) pairing.join(i, other);
    }
    pair_parents(/*by_name=*/true);
  }

  /// Those whose whole name no other object has, in either scene.
  void pair_unique_names() {
    struct Uses {
      std::vector<Index> before, after;
    };
    std::unordered_map<std::string_view, Uses> names;
    for (Index i = 0; i < before_.size(); ++i) names[before_.node(i).name].before.push_back(i);
    for (Index i = 0; i < after_.size(); ++i) names[after_.node(i).name].after.push_back(i);
    for (const auto& [name, uses] : names) {
      if (!name.empty() && uses.before.size() == 1 && uses.after.size() == 1 && is_free_before(uses.before[0]) &&
          is_free_after(uses.after[0]))
        pairing.join(uses.before[0], uses.after[0]);
    }
    pair_parents(/*by_name=*/true);
  }

  /// Nodes without faces, whose children are a pair. Children come last, so one sweep climbs a whole chain.
  void pair_parents(bool by_name) {
    for (Index i = before_.size(); i-- > 0;) {
      if (pairing.successors[i] == kNoIndex) continue;
      const Index a = before_.node(i).parent, b = after_.node(pairing.successors[i]).parent;
      if (a == kNoIndex || b == kNoIndex || !is_free_before(a) || !is_free_after(b)) continue;
      if (traits_before_[a].shape != 0 || traits_after_[b].shape != 0) continue;
      if (by_name ? before_[a].name == after_[b].name : lie_alike(Where::same_frame, a, b)) pairing.join(a, b);
    }
  }

  Pairing pairing;

 private:
  bool is_free_before(Index i) const { return pairing.successors[i] == kNoIndex && !before_[i].is_part; }
  bool is_free_after(Index i) const { return pairing.predecessors[i] == kNoIndex && !after_[i].is_part; }

  static std::uint64_t key_of(const Evidence& evidence, const Traits& traits, Index parent) {
    std::uint64_t key = 0;
    if (evidence.name) key = mixed(key, traits.name);
    if (evidence.shape) key = mixed(key, traits.shape);
    if (evidence.materials) key = mixed(key, traits.materials);
    if (evidence.parent) key = mixed(key, parent);
    return key;
  }

  static dvec3 place_of(const Evidence& evidence, const SceneObject& object, const Traits& traits) {
    if (evidence.where == Where::same_bounds) return traits.world_bounds.centre();
    return evidence.where == Where::same_frame ? dvec3(object.world[3]) : dvec3(0);
  }

  double lever_of(Index before) const {
    return before_[before].lever + glm::length(traits_before_[before].world_bounds.size());
  }

  bool lie_alike(Where where, Index a, Index b) const {
    if (where == Where::anywhere) return true;
    if (where == Where::same_frame)
      return places_alike(before_[a].world, after_[b].world, before_[a].bounds, before_[a].lever);
    const Bounds &x = traits_before_[a].world_bounds, &y = traits_after_[b].world_bounds;
    return std::max(glm::distance(x.min, y.min), glm::distance(x.max, y.max)) <=
           2 * rounding_at(x.centre(), lever_of(a));
  }

  const SceneObjects& before_;
  const SceneObjects& after_;
  std::vector<Traits> traits_before_, traits_after_;
};

}  // namespace

Pairing pair_objects(const SceneObjects& before, const SceneObjects& after) {
  ObjectPairer pairer(before, after);
  // Untouched, but perhaps for its material or for where its transform is kept.
  pairer.pair_by({.name = true, .shape = true, .materials = true, .where = Where::same_frame});
  pairer.pair_by({.name = true, .shape = true, .where = Where::same_frame});
  pairer.pair_by({.name = true, .materials = true, .where = Where::same_bounds});
  pairer.pair_unique_names();
  pairer.pair_by({.name = true, .shape = true, .parent = true, .where = Where::same_frame, .needs_faces = false});
  // Renamed.
  pairer.pair_by({.shape = true, .where = Where::same_frame});
  pairer.pair_by({.materials = true, .where = Where::same_bounds});
  // Moved, or given another parent.
  pairer.pair_by({.name = true, .shape = true, .parent = true, .needs_faces = false});
  pairer.pair_by({.name = true, .shape = true});
  pairer.pair_by({.name = true, .shape = true, .where = Where::same_frame, .needs_faces = false});
  // Reshaped.
  pairer.pair_by({.name = true, .materials = true, .where = Where::same_frame});
  pairer.pair_by({.name = true, .parent = true, .where = Where::same_frame, .needs_faces = false});
  pairer.pair_by({.name = true, .materials = true});
  // Changed in two ways at once.
  pairer.pair_by({.shape = true});
  pairer.pair_by({.materials = true, .parent = true, .where = Where::same_frame});
  pairer.pair_by({.name = true, .shape = true, .needs_faces = false});
  pairer.pair_parents(/*by_name=*/false);
  return std::move(pairer.pairing);
}

Pairing pair_markers(std::span<const Marker> before, std::span<const Marker> after) {
  Pairing pairing(before.size(), after.size());
  const auto pair_by = [&](bool by_name, bool by_place) {
    const auto key_of = [&](const Marker& marker) {
      return mixed(hash_of(marker.kind), by_name ? hash_of(plain_name(marker.name)) : 0);
    };
    const auto place_of = [&](const Marker& marker) { return by_place ? dvec3(marker.pose.position) : dvec3(0); };
    NearbyItems waiting;
    for (Index i = 0; i < after.size(); ++i) {
      if (pairing.predecessors[i] == kNoIndex) waiting.add(key_of(after[i]), place_of(after[i]), i);
    }
    for (Index i = 0; i < before.size(); ++i) {
      if (pairing.successors[i] != kNoIndex) continue;
      const dvec3 place = place_of(before[i]);
      const Index other = waiting.take(key_of(before[i]), place, rounding_at(place, glm::length(place)), [&](Index k) {
        return !by_place || poses_alike(before[i].pose, after[k].pose);
      });
      if (other != kNoIndex) pairing.join(i, other);
    }
  };
  pair_by(/*by_name=*/true, /*by_place=*/true);
  pair_by(/*by_name=*/false, /*by_place=*/true);
  pair_by(/*by_name=*/true, /*by_place=*/false);
  return pairing;
}

dmat4 matrix_of(const Pose& pose) { return to_matrix(Transform{pose.position, facing(pose)}); }

bool poses_alike(const Pose& a, const Pose& b) { return places_alike(matrix_of(a), matrix_of(b), {}); }

}  // namespace paddock
