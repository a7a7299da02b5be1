#include "paddock/compare/compare.h"

#include <fmt/format.h>

#include <algorithm>

#include "paddock/compare/faces.h"
#include "paddock/compare/gameplay.h"
#include "paddock/compare/motion.h"
#include "paddock/compare/pairing.h"
#include "paddock/scene/transform.h"

namespace paddock {
namespace {

/// What hangs from each node besides its mesh.
struct Attachments {
  explicit Attachments(const Scene& scene) {
    for (const Camera& camera : scene.cameras) cameras[camera.node] = &camera;
    for (const Light& light : scene.lights) lights[light.node] = &light;
    for (const Body& body : scene.bodies) bodies[body.node] = &body;
    for (const Mesh& mesh : scene.meshes) {
      for (const Bone& bone : mesh.bones) bones.insert(bone.node);
    }
  }

  bool has_any(Index node) const {
    return cameras.contains(node) || lights.contains(node) || bodies.contains(node) || bones.contains(node);
  }

  std::map<Index, const Camera*> cameras;
  std::map<Index, const Light*> lights;
  std::map<Index, const Body*> bodies;
  std::set<Index> bones;
};

void compare_attached(const Subject& camera, const Camera& a, const Camera& b) {
  constexpr double kAngleRounding = 1e-4;
  // glTF is written with a distant far plane in place of none.
  const auto far_of = [](const Camera& lens) {
    return lens.far_plane >= lens.near_plane * 0.99e6F ? 0 : lens.far_plane;
  };
  camera.compare_number("field of view", a.vertical_fov, b.vertical_fov, kAngleRounding);
  camera.compare_number("near plane", a.near_plane, b.near_plane);
  camera.compare_number("far plane", far_of(a), far_of(b));
  camera.compare_number("aspect", a.aspect, b.aspect);
}

void compare_attached(const Subject& light, const Light& a, const Light& b) {
  constexpr double kRounding = 1e-4;
  light.compare_vector("colour", a.color, b.color, kRounding);
  light.compare_number("intensity", a.intensity, b.intensity, kRounding * a.intensity);
  light.compare_number("inner cone", a.inner_cone, b.inner_cone, kRounding);
  light.compare_number("outer cone", a.outer_cone, b.outer_cone, kRounding);
  light.compare_number("range", a.range, b.range);
}

void compare_attached(const Subject& body, const Body& a, const Body& b) {
  const auto shape_text = [](BodyShape shape) { return shape == BodyShape::box ? "box" : "sphere"; };
  body.compare_text("shape", shape_text(a.shape), shape_text(b.shape));
  body.compare_vector("size", a.size, b.size);
  body.compare_number("mass", a.mass, b.mass);
}

/// The node that turns this one to the viewer, or kNoIndex.
Index billboard_above(const Scene& scene, Index node) {
  while (node != kNoIndex && scene.nodes[node].billboard == Billboard::none) node = scene.nodes[node].parent;
  return node;
}

void note_displacement(const Subject& object, const SceneObject& before, const SceneObject& after) {
  const dvec3 from = before.world[3], to = after.world[3];
  const bool is_moved = glm::distance(from, to) > rounding_at(from, before.lever);
  if (is_moved) object.note("position", vector_text(from), vector_text(to));
  dmat4 moved_back = after.world;
  moved_back[3] = before.world[3];
  if (is_moved && places_alike(before.world, moved_back, before.bounds, before.lever)) return;

  const auto scale_of = [](const dmat4& m) {
    return vec3(glm::length(m[0]) * (mirrors(m) ? -1 : 1), glm::length(m[1]), glm::length(m[2]));
  };
  const vec3 old_scale = scale_of(before.world), new_scale = scale_of(after.world);
  const bool is_scaled = glm::distance(old_scale, new_scale) > kRelativeRounding * glm::length(old_scale);
  if (is_scaled) object.note("scale", vector_text(old_scale), vector_text(new_scale));
  if (!is_invertible(before.world) || !is_invertible(after.world)) return;
  const auto rotation_of = [](const dmat4& m, dvec3 scale) {
    return glm::normalize(glm::quat_cast(dmat3(dvec3(m[0]) / scale.x, dvec3(m[1]) / scale.y, dvec3(m[2]) / scale.z)));
  };
  const double cosine = std::abs(glm::dot(rotation_of(before.world, old_scale), rotation_of(after.world, new_scale)));
  const double degrees = glm::degrees(2 * std::acos(std::min(cosine, 1.0)));
  if (!is_scaled || degrees > 0.01) object.note("rotation", fmt::format("differs by {:.3g} degrees", degrees));
}

class ObjectComparer {
 public:
  ObjectComparer(const ClassifiedScene& before, const ClassifiedScene& after, const CompareOptions& options,
                 Differences& differences)
      : before_(before),
        after_(after),
        attached_before_(before.scene),
        attached_after_(after.scene),
        pairing_(pair_objects(before_, after_)),
        faces_(before_, after_),
        options_(options),
        differences_(differences) {}

  void run() {
    for (Index a = 0; a < before_.size(); ++a) {
      if (!is_wanted(before_[a]) || !means_something(before_, attached_before_, a) || partner_of(a) != kNoIndex)
        continue;
      subject_of(before_, a).note(Change::removed);
    }
    for (Index b = 0; b < after_.size(); ++b) {
      const Index a = pairing_.predecessors[b];
      if (a != kNoIndex && partner_of(a) == b) {
        const std::size_t known = differences_.size(), known_of_materials = of_materials_.size();
        compare_stills(a, b);
        if (differences_.size() > known) changed_nodes_.insert(b);
        note_changed_materials(b, std::span(of_materials_).subspan(known_of_materials));
      } else if (is_wanted(after_[b]) && means_something(after_, attached_after_, b)) {
        subject_of(after_, b).note(Change::added);
      }
    }
    compare_motions(before_.timeline(), after_.timeline(), "");
    if (options_.with_clips) compare_clips();
    // Many materials may have one name, and so one line.
    std::set<std::string> seen;
    for (Difference& difference : of_materials_) {
      if (seen.insert(text_of(difference)).second) differences_.push_back(std::move(difference));
    }
  }

  /// After run().
  ObjectChanges changes() const {
    ObjectChanges changes{pairing_, std::vector<bool>(after_.size())};
    const auto has_changed = [&](const ObjectFace& face) {
      return changed_materials_.contains(face.primitive->material);
    };
    for (Index b = 0; b < after_.size(); ++b)
      changes.differs[b] = changed_nodes_.contains(b) || std::ranges::any_of(after_[b].faces, has_changed);
    for (const Followed& pair : followed_) {
      if (pair.is_reported) changes.differs[pair.after] = true;
    }
    return changes;
  }

 private:
  /// A material is compared only with the first object that has it.
  void note_changed_materials(Index b, std::span<const Difference> found) {
    if (std::ranges::count(found, "picture", &Difference::kind) == std::ssize(found)) return;
    for (const ObjectFace& face : after_[b].faces) changed_materials_.insert(face.primitive->material);
  }

  /// A pair of which at least one is more than a part of the hierarchy.
  struct Followed {
    Index before = 0, after = 0;
    bool is_displaced = false;
    bool is_reported = false;  ///< As moving differently. It then would in every clip too.
  };

  bool is_wanted(const SceneObject& object) const { return options_.with_marker_models || !object.shows_marker; }

  Index partner_of(Index a) const {
    const Index b = pairing_.successors[a];
    return b != kNoIndex && is_wanted(before_[a]) && is_wanted(after_[b]) ? b : kNoIndex;
  }

  /// A node that only carries others is layout. One that carries nothing marks a place.
  bool means_something(const SceneObjects& objects, const Attachments& attached, Index node) const {
    const SceneObject& object = objects[node];
    if (object.is_part) return false;
    // Where a marker's model does not count, what moves that model still does.
    const bool is_last_mover =
        objects.timeline().mover_of(node) != kNoIndex &&
        std::ranges::none_of(object.children, [&](Index child) { return is_wanted(objects[child]); });
    return !object.faces.empty() || object.children.empty() || is_last_mover || attached.has_any(node);
  }

  Subject subject_of(const SceneObjects& objects, Index node) const {
    const SceneObject& object = objects[node];
    std::string name = objects.node(node).name;
    if (name.empty()) name = "at " + vector_text(transform_point(object.world, object.bounds.centre()));
    return {differences_, object.faces.empty() ? "empty" : "object", std::move(name)};
  }

  void compare_stills(Index a, Index b) {
    const SceneObject &before = before_[a], &after = after_[b];
    const Subject object = subject_of(after_, b);
    if (before.name != after.name) object.compare_text("name", before_.node(a).name, after_.node(b).name);
    object.compare_attributes(before_.node(a).attributes, after_.node(b).attributes);
    object.compare_text("extras", before_.node(a).extras, after_.node(b).extras);
    if (const Index x = before_.mesh_of(a), y = after_.mesh_of(b); x != kNoIndex && y != kNoIndex)
      object.compare_text("extras of its mesh", before_.scene().meshes[x].extras, after_.scene().meshes[y].extras);
    const bool has_faces = !before.faces.empty() || !after.faces.empty();
    if (!has_faces && !means_something(before_, attached_before_, a) && !means_something(after_, attached_after_, b))
      return;

    const ObjectMatch match = faces_.match(a, b);
    const bool frame_counts = match.is_in_own_frames || !has_faces || attached_after_.has_any(b);
    const bool is_displaced = frame_counts && !places_alike(before.world, after.world, before.bounds, before.lever);
    if (is_displaced) note_displacement(object, before, after);
    if (!match.is_whole()) {
      object.note("shape", fmt::format("differs: {} gone, {} new", count_of(match.removed.size(), "face"),
                                       with_commas(match.added.size())));
    }
    faces_.compare_kinds(a, b, match, object, of_materials_);
    faces_.compare_vertices(a, b, match, object);
    faces_.compare_bending(a, b, match, object);
    compare_billboards(a, b, is_displaced, object);
    compare_attachment("camera", attached_before_.cameras, a, attached_after_.cameras, b);
    compare_attachment("light", attached_before_.lights, a, attached_after_.lights, b);
    compare_attachment("body", attached_before_.bodies, a, attached_after_.bodies, b);
    followed_.push_back({a, b, is_displaced});
  }

  void compare_billboards(Index a, Index b, bool is_displaced, const Subject& object) const {
    const Index x = billboard_above(before_.scene(), a), y = billboard_above(after_.scene(), b);
    const auto mode_of = [](const SceneObjects& objects, Index node) {
      return kBillboardNames.at(node == kNoIndex ? 0 : static_cast<std::size_t>(objects.node(node).billboard));
    };
    object.compare_text("billboard", mode_of(before_, x), mode_of(after_, y));
    if (x != kNoIndex && y != kNoIndex && !is_displaced &&
        !places_alike(before_[x].world, after_[y].world, {}, before_[x].lever))
      object.note("billboard", "turns about another place");
  }

  template <class T>
  void compare_attachment(const char* kind, const std::map<Index, const T*>& before, Index a,
                          const std::map<Index, const T*>& after, Index b) const {
    const Subject subject(differences_, kind, after_.node(b).name);
    if (subject.both_have(before.contains(a), after.contains(b)))
      compare_attached(subject, *before.at(a), *after.at(b));
  }

  /// `in_clip` ends each line.
  void compare_motions(const Timeline& before, const Timeline& after, const std::string& in_clip) {
    MotionComparer motions(before, after);
    for (Followed& pair : followed_) {
      const Index a = pair.before, b = pair.after;
      if (pair.is_reported) continue;
      const std::size_t known = differences_.size();
      const Subject object = subject_of(after_, b);
      if (!motions.move_alike(a, before_[a], b, after_[b], pair.is_displaced)) {
        const bool moved = before.mover_of(a) != kNoIndex, moves = after.mover_of(b) != kNoIndex;
        object.note("motion", (!moved ? "is new" : moves ? "differs" : "is gone") + in_clip);
      }
      if (!visibility_alike(before, a, after, b)) object.note("visibility", "differs" + in_clip);
      if (!weights_alike(before, before_.mesh_of(a), after, after_.mesh_of(b)))
        object.note("morphs", "are animated differently" + in_clip);
      pair.is_reported = in_clip.empty() && differences_.size() > known;
    }
  }

  void compare_clips() {
    std::multimap<std::string_view, const Animation*> waiting;
    for (const Animation& animation : before_.scene().animations) {
      if (animation.is_clip) waiting.emplace(animation.name, &animation);
    }
    for (const Animation& animation : after_.scene().animations) {
      if (!animation.is_clip) continue;
      const auto found = waiting.lower_bound(animation.name);
      const Subject clip(differences_, "clip", animation.name);
      if (!clip.both_have(found != waiting.end() && found->first == animation.name, true)) continue;
      const Timeline before(before_.scene(), found->second), after(after_.scene(), &animation);
      clip.compare_flag("loops", found->second->loops, animation.loops);
      clip.compare_text("extras", found->second->extras, animation.extras);
      compare_motions(before, after, fmt::format(" in the clip \"{}\"", animation.name));
      faces_.compare_appearances_again(before, after, of_materials_);
      waiting.erase(found);
    }
    for (const auto& [name, animation] : waiting) Subject(differences_, "clip", animation->name).note(Change::removed);
  }

  SceneObjects before_, after_;
  Attachments attached_before_, attached_after_;
  Pairing pairing_;
  FaceComparer faces_;
  const CompareOptions& options_;
  Differences& differences_;
  Differences of_materials_;
  std::vector<Followed> followed_;
  std::set<Index> changed_nodes_, changed_materials_;  ///< Of the second scene.
};

}  // namespace

Differences compare(const ClassifiedScene& before, const ClassifiedScene& after, const CompareOptions& options) {
  Differences differences;
  ObjectComparer(before, after, options, differences).run();
  compare_gameplay(before.scene, after.scene, differences);
  const std::optional<double>&a = before.classification.slope_limit, &b = after.classification.slope_limit;
  if (a && b) Subject(differences, "scene").compare_number("slope limit", *a, *b);
  return differences;
}

ObjectChanges find_changed_objects(const ClassifiedScene& before, const ClassifiedScene& after) {
  const CompareOptions options{.with_marker_models = false, .with_clips = false};
  Differences differences;
  ObjectComparer comparer(before, after, options, differences);
  comparer.run();
  return comparer.changes();
}

}  // namespace paddock
