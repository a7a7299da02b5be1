#include "paddock/games/kartrider/edited_outline.h"

#include <algorithm>

#include "paddock/scene/transform.h"

namespace paddock::kartrider {

bool is_volume(const TrackEdit& edit, const SceneObjects& wanted, Index node) {
  const bool was_one = edit.built.volumes.contains(edit.lineage.node_sources[node]);
  return !wanted[node].faces.empty() && wanted[node].children.empty() &&
         std::ranges::all_of(wanted[node].faces, [&](const ObjectFace& face) {
           const Verdict& verdict = *face.verdict;
           return !verdict.drawn && !is_solid(verdict) &&
                  (verdict.role == Role::trigger || (was_one && verdict.role == Role::none));
         });
}

Outline::Outline(const TrackEdit& edit, const SceneObjects& wanted, bool is_track)
    : wanted_(wanted), children_(wanted.size()), bounds_(wanted.size()), draws_(wanted.size()) {
  // Children come last, so each node's list is whole by the time it is reached.
  for (Index node = wanted.size(); node-- > 0;) {
    const SceneObject& object = wanted[node];
    if (object.is_part || object.shows_marker) continue;
    std::ranges::reverse(children_[node]);
    const Index parent = wanted.node(node).parent;
    const Index source = edit.lineage.node_sources[node];
    const bool only_held_others = object.faces.empty() && !object.children.empty() && children_[node].empty() &&
                                  (source == kNoIndex || edit.original[source].shows_marker);
    if (is_track && edit.built.movables.contains(source)) {
      movables.push_back(node);
    } else if (is_track && is_volume(edit, wanted, node)) {
      volumes.push_back(node);
    } else if (!only_held_others) {
      (parent == kNoIndex ? top_nodes : children_[parent]).push_back(node);
    }
  }
  for (std::vector<Index>* list : {&top_nodes, &movables, &volumes}) std::ranges::reverse(*list);
  choose_root(edit);
  for (const std::vector<Index>* list : {&top_nodes, &movables}) {
    for (const Index node : *list) measure(node);
  }
  if (root != kNoIndex) measure(root);
}

/// What has been added at the top goes below "Scene Root", if the track has one, as its other objects do.
void Outline::choose_root(const TrackEdit& edit) {
  const Index old_root = edit.built.visits.front().outer;
  const auto found =
      std::ranges::find(top_nodes, old_root == kNoIndex ? kNoIndex : edit.lineage.nodes.successors[old_root]);
  if (found == top_nodes.end()) return;
  const auto is_plain = [&](Index node) {
    return wanted_[node].world == dmat4(1) && wanted_.timeline().mover_of(node) == kNoIndex &&
           wanted_.timeline().switch_of(node) == kNoIndex && wanted_.node(node).billboard == Billboard::none;
  };
  if (top_nodes.size() > 1 && !is_plain(*found)) return;
  root = *found;
  top_nodes.erase(found);
  Index host = root;
  for (const Index child : children_[root]) {
    if (wanted_.node(child).name == "Scene Root" && is_plain(child)) host = child;
  }
  children_[host].insert(children_[host].end(), top_nodes.begin(), top_nodes.end());
  top_nodes.clear();
}

void Outline::measure(Index node) {
  Bounds& bounds = bounds_[node] = wanted_[node].bounds;
  for (const ObjectFace& face : wanted_[node].faces) {
    if (face.verdict->drawn) draws_[node] = true;
    for (const Morph& morph : face.primitive->morphs) {
      for (int corner = 0; corner < 3; ++corner)
        bounds.add(face.triangle()[corner] + morph.positions[face.corners()[corner]]);
    }
  }
  for (const Index child : children_[node]) {
    measure(child);
    bounds.add(reach_of(child));
    if (draws_[child]) draws_[node] = true;
  }
}

Bounds Outline::reach_of(Index node) const {
  Bounds reach;
  if (bounds_[node].empty()) return reach;
  const Timeline& timeline = wanted_.timeline();
  const std::vector<const TimedChannel*> channels = timeline.transform_channels(node);
  const bool turns = timeline.find(node, ChannelPath::rotation) != nullptr;
  const auto add = [&](const Transform& transform) {
    const dmat4 matrix = to_matrix(transform);
    for (const vec3 corner : corners_of(bounds_[node])) {
      // Between its keys, what turns may be anywhere on a sphere.
      const float radius = glm::length(transform.scale * corner);
      reach.add(turns ? Bounds{transform.translation - radius, transform.translation + radius}
                      : Bounds{transform_point(matrix, corner), transform_point(matrix, corner)});
    }
  };
  add(wanted_.node(node).transform);
  if (channels.empty()) return reach;
  for (const double time : telling_times(channels)) add(timeline.transform_at(node, time));
  return reach;
}

}  // namespace paddock::kartrider
