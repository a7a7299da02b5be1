#include "paddock/games/kartrider/edited_boxes.h"

#include <algorithm>

#include "paddock/compare/faces.h"
#include "paddock/compare/motion.h"
#include "paddock/scene/transform.h"

namespace paddock::kartrider {
namespace {

bool is_model_root(const SceneObjects& objects, Index node) {
  return find_attribute(objects.node(node).attributes, kModelOfAttribute) != nullptr;
}

Pose pose_at(const dmat4& world) { return {world[3], world[2], world[1]}; }

class Places {
 public:
  void add(const dmat4& place) { by_x_.emplace(place[3].x, place); }

  bool has(const dmat4& place) const {
    const double reach = rounding_at(place[3], glm::length(place[3]));
    return std::any_of(by_x_.lower_bound(place[3].x - reach), by_x_.upper_bound(place[3].x + reach),
                       [&](const auto& known) { return places_alike(known.second, place, {}); });
  }

 private:
  std::multimap<double, dmat4> by_x_;
};

/// Where the models stand that still have faces.
Places places_of_models(const SceneObjects& objects) {
  Places places;
  for (Index node = 0; node < objects.size(); ++node) {
    if (!objects[node].shows_marker || objects[node].faces.empty()) continue;
    Index root = node;
    while (!is_model_root(objects, root)) root = objects.node(root).parent;
    places.add(objects[root].world);
  }
  return places;
}

class BoxChecker {
 public:
  BoxChecker(const TrackEdit& edit, const SceneObjects& wanted)
      : edit_(edit), wanted_(wanted), faces_(edit.original, wanted) {
    for (const Marker& marker : wanted.scene().markers) places_.add(matrix_of(marker.pose));
    for (Index node = 0; node < edit.original.size(); ++node) {
      if (is_model_root(edit.original, node)) places_.add(edit.original[node].world);
    }
  }

  /// It may stand at a marker, or have been left where it was, or at the origin by a marker that has been deleted.
  bool stands_right(Index root) const {
    const dmat4& world = wanted_[root].world;
    return wanted_.node(root).transform == Transform() || edit_.was_exported(fingerprint_of(pose_at(world))) ||
           places_.has(world);
  }

  bool is_untouched(Index node, Index source) {
    const auto moves_alike = [&](ChannelPath path) {
      const Signal before{edit_.original.timeline(), source, path}, after{wanted_.timeline(), node, path};
      return (!before.channel() && !after.channel()) || signals_alike(before, after);
    };
    const ObjectMatch match{faces_.match_in_own_frames(source, node), true};
    Differences differences;
    faces_.compare_vertices(source, node, match, {differences, ""});
    faces_.compare_kinds(source, node, match, {differences, ""}, differences);
    // A picture that is as it was exported may have been changed in the game since.
    const auto is_as_exported = [&](const ObjectFace& face) {
      const ImagePtr& image = wanted_.material_of(face).image;
      return !image || edit_.was_exported(image->fingerprint);
    };
    if (std::ranges::all_of(wanted_[node].faces, is_as_exported))
      std::erase_if(differences, [](const Difference& difference) { return difference.kind == "picture"; });
    return match.is_whole() && differences.empty() &&
           places_alike(to_matrix(edit_.original.node(source).transform), to_matrix(wanted_.node(node).transform), {},
                        wanted_[node].lever) &&
           std::ranges::all_of(std::array{ChannelPath::translation, ChannelPath::rotation, ChannelPath::scale},
                               moves_alike);
  }

 private:
  const TrackEdit& edit_;
  const SceneObjects& wanted_;
  FaceComparer faces_;
  Places places_;
};

}  // namespace

void refuse_edits_of_item_boxes(const TrackEdit& edit, const SceneObjects& wanted) {
  BoxChecker checker(edit, wanted);
  const std::vector<Node>& old_nodes = edit.original.scene().nodes;
  const bool game_has_models = std::ranges::any_of(
      old_nodes, [](const Node& node) { return find_attribute(node.attributes, kModelOfAttribute); });
  for (Index node = 0; node < wanted.size(); ++node) {
    if (!wanted[node].shows_marker) continue;
    const Index source = edit.lineage.node_sources[node];
    const bool is_known = source != kNoIndex && edit.original[source].shows_marker;
    const bool is_right = is_model_root(wanted, node) ? checker.stands_right(node)
                          : is_known                  ? checker.is_untouched(node, source)
                                                      : !game_has_models;
    if (!is_right)
      edit.loss("object", wanted.node(node).name)
          .note("", "an item box's model is the theme's; move, turn or copy only its marker");
  }

  // A marker that is new has no model, and needs none.
  const Places had_models = places_of_models(edit.original), has_models = places_of_models(wanted);
  for (const Marker& marker : wanted.scene().markers) {
    const dmat4 place = matrix_of(marker.pose);
    const bool is_old =
        wanted.scene().provenance.exported_fingerprints.empty() || edit.was_exported(fingerprint_of(marker.pose));
    if (marker.kind == "item_box" && is_old && had_models.has(place) && !has_models.has(place))
      edit.loss("item box", "at " + vector_text(marker.pose.position))
          .note("", "its model is gone; to delete a box, delete its marker too");
  }
}

}  // namespace paddock::kartrider
