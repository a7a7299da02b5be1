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

class BoxChecker {
 public:
  BoxChecker(const TrackEdit& edit, const SceneObjects& wanted)
      : edit_(edit), wanted_(wanted), faces_(edit.original, wanted) {
    const auto add_place = [&](const dmat4& place) { places_.emplace(place[3].x, place); };
    for (const Marker& marker : wanted.scene().markers) add_place(matrix_of(marker.pose));
    for (Index node = 0; node < edit.original.size(); ++node) {
      if (is_model_root(edit.original, node)) add_place(edit.original[node].world);
    }
  }

  /// It may stand at a marker, or have been left where it was, or at the origin by a marker that has been deleted.
  bool stands_right(Index root) const {
    const dmat4& world = wanted_[root].world;
    const double reach = rounding_at(world[3], glm::length(world[3]));
    const auto is_there = [&](const auto& place) { return places_alike(place.second, world, {}); };
    return wanted_.node(root).transform == Transform() ||
           std::any_of(places_.lower_bound(world[3].x - reach), places_.upper_bound(world[3].x + reach), is_there);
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
      return !image || wanted_.scene().provenance.exported_pictures.contains(image->fingerprint);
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
  std::multimap<double, dmat4> places_;  ///< By their x.
};

std::size_t count_models(const SceneObjects& objects) {
  std::size_t count = 0;
  for (Index node = 0; node < objects.size(); ++node)
    count += objects[node].shows_marker && !objects[node].faces.empty() ? 1 : 0;
  return count;
}

}  // namespace

void refuse_edits_of_item_boxes(const TrackEdit& edit, const SceneObjects& wanted) {
  BoxChecker checker(edit, wanted);
  for (Index node = 0; node < wanted.size(); ++node) {
    if (!wanted[node].shows_marker) continue;
    const Index source = edit.lineage.node_sources[node];
    const bool is_known = source != kNoIndex && edit.original[source].shows_marker;
    const Difference edited{.kind = "object",
                            .name = wanted.node(node).name,
                            .property = "is part of an item box,",
                            .after = "whose model is the theme's; to move or copy a box, take its marker"};
    if (!is_known || (is_model_root(wanted, node) && !checker.stands_right(node))) {
      edit.note_misplaced(edited);
    } else if (!is_model_root(wanted, node) && !checker.is_untouched(node, source)) {
      edit.result.losses.push_back(edited);
    }
  }

  const std::vector<Marker>& originals = edit.original.scene().markers;
  const Pairing markers = pair_markers(originals, wanted.scene().markers);
  std::size_t boxes = 0, deleted = 0;
  for (Index node = 0; node < edit.original.size(); ++node) boxes += is_model_root(edit.original, node) ? 1 : 0;
  for (Index i = 0; i < originals.size(); ++i)
    deleted += originals[i].kind == "item_box" && markers.successors[i] == kNoIndex ? 1 : 0;
  for (const auto& [group, object] : edit.built.movables)
    deleted += edit.lineage.nodes.successors[group] == kNoIndex ? 1 : 0;
  if (boxes > deleted && count_models(wanted) < count_models(edit.original) / boxes * (boxes - deleted))
    edit.note_misplaced({.kind = "item box",
                         .property = "has no model,",
                         .after = "but still its marker; to delete a box, delete its marker"});
}

}  // namespace paddock::kartrider
