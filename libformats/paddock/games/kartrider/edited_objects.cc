#include "paddock/games/kartrider/edited_objects.h"

#include <algorithm>
#include <set>

#include "paddock/passes/weld.h"
#include "paddock/scene/transform.h"

namespace paddock::kartrider {
namespace {

constexpr const char* kOrdinal = "ordinal";

std::optional<one_s::Class> class_of_marker(const std::string& kind) {
  if (kind == "item_box") return one_s::Class::ToItemCube;
  if (kind == "coin") return one_s::Class::ToLucci;
  return kind == "dummy" ? std::optional(one_s::Class::ToDummy) : std::nullopt;
}

std::map<const one_s::TrackObject*, Index> markers_by_object(const BuiltScene& built) {
  std::map<const one_s::TrackObject*, Index> markers;
  for (Index i = 0; i < built.markers.size(); ++i) markers.emplace(built.markers[i], i);
  return markers;
}

auto fields_of(const one_s::TrackObject& object) {
  return std::tie(object.type, object.name, object.xml, object.placement, object.ordinal, object.model, object.indices,
                  object.points, object.event);
}

class ObjectWriter {
 public:
  ObjectWriter(const TrackEdit& edit, const SceneObjects& wanted)
      : edit_(edit),
        wanted_(wanted),
        originals_(edit.original.scene().markers),
        markers_(edit.wanted().markers),
        pairing_(pair_markers(originals_, markers_)),
        original_markers_(markers_by_object(edit.built)),
        is_written_(markers_.size()) {
    for (const one_s::TrackObject* object : edit.built.markers) successors_[object] = kNoIndex;
    for (const auto* objects : {&edit.built.movables, &edit.built.volumes}) {
      for (const auto& [node, object] : *objects) successors_[object] = kNoIndex;
    }
  }

  void write_movable(Index group, TreeWriter& trees) {
    const one_s::TrackObject& source = *edit_.built.movables.at(edit_.lineage.node_sources[group]);
    const bool is_copy = edit_.lineage.nodes.predecessors[group] == kNoIndex;
    const auto own = original_markers_.find(&source);
    // The reader has dropped one whose placement is not finite.
    if (own == original_markers_.end()) return put(source, is_copy ? nullptr : &source, kNoIndex);
    const Marker& original = originals_[own->second];
    const bool is_obstacle = same_ignoring_case(attribute_or_empty(original.attributes, "object.type"), "obstacle");
    const TreeWriter::Model model = trees.write_model(group, is_obstacle);
    const Pose pose = marker_pose(model.placement);

    one_s::TrackObject object = source;
    object.name = wanted_.node(group).name;
    object.model = model.root;
    object.placement = model.placement;
    Index index = is_copy ? marker_for_copy(original, pose) : pairing_.successors[own->second];
    if (index != kNoIndex) {
      Marker& marker = markers_[index];
      if (poses_alike(marker.pose, original.pose) || edit_.was_exported(fingerprint_of(marker.pose)))
        marker.pose = pose;
      if (object.name == source.name && !is_copy) object.name = marker.name;
      marker.name = edit_.wanted().nodes[group].name = object.name;
      object.xml = with_attributes(object.xml, marker.attributes, edit_.document);
    } else {
      edit_.loss("movable object", object.name).note("", "its marker is gone; to delete one, delete its model");
      is_written_.push_back(false);
      index = append(markers_, Marker{object.name, original.kind, pose, original.attributes});
    }
    put(std::move(object), is_copy ? nullptr : &source, index);
  }

  void write_volume(Index node) {
    const auto found = edit_.built.volumes.find(edit_.lineage.nodes.predecessors[node]);
    const one_s::TrackObject* source = found == edit_.built.volumes.end() ? nullptr : found->second;
    const SceneObject& volume = wanted_[node];
    one_s::TrackObject object = source ? *source : one_s::TrackObject();
    object.type =
        volume.faces.front().verdict->role == Role::trigger ? one_s::Class::ToEventMesh : one_s::Class::ToMesh;
    object.name = wanted_.node(node).name;
    object.event = attribute_or_empty(wanted_.node(node).attributes, "event");
    const auto any = [](const FacePair&) { return true; };
    if (!source || !match_faces(in_world(edit_.original[found->first]), in_world(volume), any).is_whole()) {
      std::vector<Triangle> triangles;
      for (const ObjectFace& face : volume.faces) {
        Triangle& triangle = triangles.emplace_back(face.triangle());
        for (vec3& corner : triangle) corner = to_z_up(transform_point(volume.world, corner));
        if (mirrors(volume.world)) std::swap(triangle[1], triangle[2]);
      }
      const Primitive welded = weld(triangles);
      object.points = welded.positions;
      object.indices.clear();
      for (const Face& face : welded.faces) object.indices.insert(object.indices.end(), face.begin(), face.end());
    }
    put(std::move(object), source, kNoIndex);
  }

  void write_markers() {
    std::vector<bool> is_dropped(markers_.size());
    for (Index i = 0; i < markers_.size(); ++i) {
      if (is_written_[i]) continue;
      const Marker& marker = markers_[i];
      const Index predecessor = i < pairing_.predecessors.size() ? pairing_.predecessors[i] : kNoIndex;
      const one_s::TrackObject* source = predecessor == kNoIndex ? nullptr : edit_.built.markers[predecessor];
      const std::optional<one_s::Class> type = source ? source->type : class_of_marker(marker.kind);
      // A movable object goes with its model.
      if (type == one_s::Class::ToMovableObject || marker.kind == "movable") {
        is_dropped[i] = true;
        if (!edit_.was_exported(fingerprint_of(marker.pose)) &&
            !(source && poses_alike(marker.pose, originals_[predecessor].pose)))
          edit_.loss("movable object", marker.name).note("", "its marker has no model; to copy one, copy its model");
      }
      if (!type || type == one_s::Class::ToMovableObject) continue;

      one_s::TrackObject object = source ? *source : one_s::TrackObject{{*type}};
      object.name = marker.name;
      object.xml = with_attributes(object.xml, marker.attributes, edit_.document);
      if (!source || !poses_alike(marker.pose, originals_[predecessor].pose)) {
        for (vec3& corner : object.points)
          corner += to_z_up(marker.pose.position - originals_[predecessor].pose.position);
        const vec3 scale = object.placement.scale;
        object.placement = placement_of(matrix_of(marker.pose));
        object.placement.scale = scale;
      }
      put(std::move(object), source, i);
    }
    for (const char* kind : {"item_box", "coin", "movable"}) set_ordinals(kind);
    std::vector<Marker> kept;
    for (Index i = 0; i < markers_.size(); ++i) {
      if (!is_dropped[i]) kept.push_back(std::move(markers_[i]));
    }
    markers_ = std::move(kept);
  }

  /// Each object keeps its place in the list, and new ones come last.
  void finish(TrackObjects& objects) const {
    const auto stored = [&](const Written& item) {
      return item.source && fields_of(item.object) == fields_of(*item.source) ? item.source
                                                                              : &edit_.document.add(item.object);
    };
    for (const one_s::TrackObject*& object : objects) {
      if (const auto found = successors_.find(object); found != successors_.end())
        object = found->second == kNoIndex ? nullptr : stored(written_[found->second]);
    }
    std::erase(objects, nullptr);
    for (const Written& item : written_) {
      if (!item.source) objects.push_back(stored(item));
    }
  }

 private:
  struct Written {
    one_s::TrackObject object;
    const one_s::TrackObject* source = nullptr;
    Index marker = kNoIndex;
  };

  void put(one_s::TrackObject object, const one_s::TrackObject* source, Index marker) {
    const Index place = append(written_, Written{std::move(object), source, marker});
    if (source) successors_[source] = place;
    if (marker != kNoIndex) is_written_[marker] = true;
  }

  /// The one that has been copied with the model, or else a new one.
  Index marker_for_copy(const Marker& original, const Pose& pose) {
    for (Index i = 0; i < pairing_.predecessors.size(); ++i) {
      if (pairing_.predecessors[i] == kNoIndex && !is_written_[i] && markers_[i].kind == original.kind &&
          (poses_alike(markers_[i].pose, pose) || poses_alike(markers_[i].pose, original.pose)))
        return i;
    }
    is_written_.push_back(false);
    return append(markers_, original);
  }

  /// The ordinals of one kind must follow one another, so they are given anew if one has come or gone.
  void set_ordinals(const std::string& kind) {
    std::optional<std::uint32_t> first;
    std::size_t count = 0;
    for (Index i = 0; i < originals_.size(); ++i) {
      if (originals_[i].kind != kind) continue;
      first = std::min(first.value_or(UINT32_MAX), edit_.built.markers[i]->ordinal);
      ++count;
    }
    std::vector<Written*> items;
    for (Written& item : written_) {
      if (item.marker != kNoIndex && markers_[item.marker].kind == kind) items.push_back(&item);
    }
    std::ranges::stable_sort(items, {},
                             [](const Written* item) { return item->source ? item->source->ordinal : UINT32_MAX; });
    // They may be exchanged by hand. Other numbers are those of before the last time that they were given.
    std::vector<double> stated, stored;
    for (const Written* item : items) {
      stated.push_back(
          parse_number(attribute_or_empty(markers_[item->marker].attributes, kOrdinal)).value_or(item->object.ordinal));
      stored.push_back(item->object.ordinal);
    }
    const bool is_same_set = items.size() == count && std::ranges::all_of(items, &Written::source);
    std::vector<double> sorted = stated;
    std::ranges::sort(sorted);
    if (is_same_set && sorted != stored) {
      edit_.result.warnings.add("ordinals can be exchanged, but not chosen, so the game's are kept", kind);
      stated = stored;
    }
    for (std::size_t i = 0; i < items.size(); ++i) {
      items[i]->object.ordinal = is_same_set ? static_cast<std::uint32_t>(stated[i]) : first.value_or(0) + i;
      set_attribute(markers_[items[i]->marker].attributes, kOrdinal, std::to_string(items[i]->object.ordinal));
    }
  }

  const TrackEdit& edit_;
  const SceneObjects& wanted_;
  const std::vector<Marker>& originals_;
  std::vector<Marker>& markers_;
  Pairing pairing_;
  std::map<const one_s::TrackObject*, Index> original_markers_;
  std::vector<bool> is_written_;  ///< For each marker.
  std::vector<Written> written_;
  std::map<const one_s::TrackObject*, Index> successors_;  ///< In `written_`, of all that the scene has shown.
};

}  // namespace

void move_models_with_markers(const TrackEdit& edit) {
  Scene& scene = edit.wanted();
  const std::vector<Marker>& originals = edit.original.scene().markers;
  const Pairing markers = pair_markers(originals, scene.markers);
  const std::map<const one_s::TrackObject*, Index> original_markers = markers_by_object(edit.built);
  const SceneObjects wanted(edit.result.expected);
  for (Index group = 0; group < wanted.size(); ++group) {
    const Index source = edit.lineage.node_sources[group];
    const auto movable = edit.built.movables.find(source);
    if (movable == edit.built.movables.end() || wanted[group].children.size() != 1 ||
        edit.original[source].children.empty() || wanted.node(group).parent != kNoIndex ||
        wanted.timeline().mover_of(group) != kNoIndex)
      continue;
    const Index root = wanted[group].children.front(), old_root = edit.original[source].children.front();
    const auto marker = original_markers.find(movable->second);
    dmat4 shift = wanted[group].world;
    const Index own = marker == original_markers.end() || edit.lineage.nodes.predecessors[group] != source
                          ? kNoIndex
                          : markers.successors[marker->second];
    if (own != kNoIndex) {
      const Pose from = marker_pose(placement_of(wanted[root].world)), &to = scene.markers[own].pose;
      const bool is_model_untouched = scene.provenance.exported_fingerprints.empty()
                                          ? places_alike(edit.original[old_root].world, wanted[root].world, {})
                                          : edit.was_exported(fingerprint_of(from));
      if (is_model_untouched && !edit.was_exported(fingerprint_of(to)) && !poses_alike(from, to))
        shift = matrix_of(to) * glm::inverse(matrix_of(from)) * shift;
    }
    if (shift == dmat4(1)) continue;

    const auto put = [&](Index node, const dmat4& matrix) {
      const SplitBasis basis = split_basis(dmat3(matrix));
      if (basis.inner) return false;
      scene.nodes[node].transform = {matrix[3], basis.outer.rotation, basis.outer.scale};
      return true;
    };
    const bool is_in_root =
        wanted.timeline().mover_of(root) == kNoIndex && put(root, shift * to_matrix(wanted.node(root).transform));
    put(group, is_in_root ? dmat4(1) : shift);
  }
}

void write_track_objects(const TrackEdit& edit, const SceneObjects& wanted, const Outline& outline, TreeWriter& trees,
                         TrackObjects& objects) {
  ObjectWriter writer(edit, wanted);
  for (const Index group : outline.movables) writer.write_movable(group, trees);
  for (const Index node : outline.volumes) writer.write_volume(node);
  writer.write_markers();
  writer.finish(objects);
}

}  // namespace paddock::kartrider
