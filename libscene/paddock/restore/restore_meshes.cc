// Each corner of an edited face is traced to the vertex of the original that it was, or else to the nearest one. What
// the editor has dropped from the vertices is then fetched from there.
#include <algorithm>
#include <set>

#include "paddock/compare/faces.h"
#include "paddock/passes/pose.h"
#include "paddock/passes/repair.h"
#include "paddock/restore/nearest_vertex.h"
#include "paddock/restore/restoring.h"
#include "paddock/restore/scrambled_colors.h"
#include "paddock/scene/transform.h"

namespace paddock {
namespace {

template <class T>
bool any_face_has(const SceneObject& object, std::vector<T> Primitive::*array) {
  return std::ranges::any_of(object.faces, [&](const ObjectFace& face) { return !(face.primitive->*array).empty(); });
}

/// An export that is not for editing gives the faces that nothing draws only their positions.
bool is_undrawn_and_bare(const SceneObject& object) {
  return std::ranges::all_of(
      object.faces, [](const ObjectFace& face) { return !face.verdict->drawn && face.primitive->uvs.empty(); });
}

/// A face of the restored primitive.
struct TracedFace {
  Face vertices{};
  std::array<VertexRef, 3> sources{};
};

/// What is to be fetched for one object.
struct Wanted {
  bool missing_colors = false, all_colors = false, uvs = false, second_uvs = false, normals = false, morphs = false;
  std::vector<const ObjectFace*> twins;

  bool any() const { return missing_colors || all_colors || uvs || second_uvs || normals || morphs || !twins.empty(); }
};

template <class T>
std::vector<T> fetched(std::span<const VertexRef> sources, T otherwise,
                       const std::function<const std::vector<T>&(const Primitive&)>& array_of) {
  std::vector<T> values;
  bool has_any = false;
  for (const VertexRef& source : sources) {
    const std::vector<T>& array = array_of(*source.primitive);
    values.push_back(array.empty() ? otherwise : array[source.vertex]);
    has_any = has_any || !array.empty();
  }
  return has_any ? values : std::vector<T>();
}

/// Blender drops what a morph does to the UVs, and makes up what it does to the normals.
void fetch_morphs(Primitive& primitive, std::span<const VertexRef> sources) {
  const bool has_lost_them = primitive.morphs.empty();
  primitive.morphs.resize(sources.front().primitive->morphs.size());
  for (std::size_t i = 0; i < primitive.morphs.size(); ++i) {
    Morph& morph = primitive.morphs[i];
    if (has_lost_them)
      morph.positions = fetched<vec3>(
          sources, vec3(0), [i](const Primitive& p) -> auto& { return p.morphs[i].positions; });
    if (morph.uvs.empty())
      morph.uvs = fetched<vec2>(
          sources, vec2(0), [i](const Primitive& p) -> auto& { return p.morphs[i].uvs; });
    morph.normals.clear();
  }
}

class MeshRestorer {
 public:
  explicit MeshRestorer(Restoring& work) : work_(work), faces_(work.original, work.edited) {}

  void restore_object(Index node) {
    const SceneObject& object = work_.edited[node];
    // Instances share what is done for the first.
    if (object.faces.empty() || !visited_.insert(object.faces.front().primitive).second) return;
    const Index source = work_.lineage.node_sources[node];
    const SceneObject* original =
        source == kNoIndex || work_.original[source].faces.empty() ? nullptr : &work_.original[source];
    const bool is_bare = original && work_.gaps.has_still_undrawn_faces && is_undrawn_and_bare(object);
    const bool needs_a_look = work_.gaps.from_editor || is_bare || (original && lacks_colors(*original, object));
    if (!needs_a_look) return;

    const ObjectMatch match = original ? faces_.match(source, node) : ObjectMatch();
    Wanted wanted;
    if (work_.gaps.has_scrambled_colors && any_face_has(object, &Primitive::colors)) {
      const ColorEdit edit = judge_scrambled_colors(original, object, match);
      wanted.all_colors = edit != ColorEdit::usable;
      if (edit == ColorEdit::garbled) {
        Subject(work_.doubts, "object", work_.scene.nodes[node].name)
            .note("vertex colours",
                  "are not its original's, and Blender 3.4 has scrambled them; to paint or join meshes, use a later "
                  "Blender");
      }
    }
    if (!original) return;
    wanted.missing_colors = lacks_colors(*original, object);
    wanted.uvs = wanted.second_uvs = is_bare;
    if (work_.gaps.from_editor) want_what_editors_drop(source, node, match, wanted);
    if (wanted.any()) fetch(source, node, match, wanted);
    if (wanted.morphs) restore_weights(work_.original.mesh_of(source), work_.edited.mesh_of(node));
  }

  void finish() {
    for (Index mesh = 0; mesh < work_.scene.meshes.size(); ++mesh) {
      for (Index i = 0; i < work_.scene.meshes[mesh].primitives.size(); ++i) {
        const auto found = changes_.find(&work_.edited.scene().meshes[mesh].primitives[i]);
        if (found != changes_.end()) rebuild(work_.scene.meshes[mesh].primitives[i], found->second);
      }
    }
  }

 private:
  struct PrimitiveChange {
    Wanted wanted;
    std::vector<TracedFace> faces;
    bool keeps_shape = false;  ///< It has the original's faces, in the original's frame.
  };

  bool lacks_colors(const SceneObject& original, const SceneObject& edited) const {
    return work_.keeps_colors && any_face_has(original, &Primitive::colors) &&
           std::ranges::any_of(edited.faces, [](const ObjectFace& face) { return face.primitive->colors.empty(); });
  }

  void want_what_editors_drop(Index source, Index node, const FaceMatch& match, Wanted& wanted) const {
    const SceneObject &original = work_.original[source], &object = work_.edited[node];
    wanted.second_uvs = any_face_has(original, &Primitive::second_uvs) && !any_face_has(object, &Primitive::second_uvs);
    // Blender works them out anew, and without light they have no effect.
    wanted.normals =
        work_.original.material_of(original.faces.front()).unlit && any_face_has(object, &Primitive::normals);
    const std::size_t morphs = original.faces.front().primitive->morphs.size();
    const std::size_t kept_morphs = object.faces.front().primitive->morphs.size();
    const auto has_as_many = [&](const ObjectFace& face) { return face.primitive->morphs.size() == morphs; };
    wanted.morphs = morphs > 0 && (kept_morphs == morphs || kept_morphs == 0) && object.parts.empty() &&
                    std::ranges::all_of(original.faces, has_as_many);
    if (work_.gaps.may_lack_twin_faces) wanted.twins = match.removed;
  }

  void fetch(Index source, Index node, const ObjectMatch& match, const Wanted& wanted) {
    const SceneObject &original = work_.original[source], &object = work_.edited[node];
    std::map<std::pair<const Primitive*, Index>, std::array<VertexRef, 3>> traced;
    std::map<std::pair<const Primitive*, Face>, const FacePair*> by_vertices;
    for (const FacePair& pair : match.pairs) {
      std::array<VertexRef, 3>& sources = traced[{pair.after->primitive, pair.after->face}];
      for (int corner = 0; corner < 3; ++corner) {
        const auto place =
            std::ranges::find(pair.vertices_after, pair.after->corners()[corner]) - pair.vertices_after.begin();
        sources[corner] = {pair.before->primitive, pair.vertices_before[place]};
      }
      if (!wanted.twins.empty()) by_vertices[{pair.before->primitive, sorted(pair.before->corners())}] = &pair;
    }

    std::optional<NearestVertex> nearest;
    const bool shares_frame =
        match.is_in_own_frames || places_alike(original.world, object.world, original.bounds, original.lever);
    for (const ObjectFace& face : object.faces) {
      PrimitiveChange& change =
          changes_.try_emplace(face.primitive, PrimitiveChange{.keeps_shape = shares_frame && match.added.empty()})
              .first->second;
      if (change.faces.empty()) change.wanted = wanted;
      TracedFace& added = change.faces.emplace_back(TracedFace{face.corners()});
      if (const auto found = traced.find({face.primitive, face.face}); found != traced.end()) {
        added.sources = found->second;
        continue;
      }
      if (!nearest) nearest.emplace(original, shares_frame ? dmat4(1) : original.world);
      for (int corner = 0; corner < 3; ++corner)
        added.sources[corner] =
            nearest->to(transform_point(shares_frame ? dmat4(1) : object.world, face.triangle()[corner]));
    }
    for (const ObjectFace* twin : wanted.twins) {
      if (const auto found = by_vertices.find({twin->primitive, sorted(twin->corners())}); found != by_vertices.end())
        add_twin(*twin, *found->second);
    }
  }

  static Face sorted(Face face) {
    std::ranges::sort(face);
    return face;
  }

  /// `pair` holds the face with the same vertices that has come through.
  void add_twin(const ObjectFace& twin, const FacePair& pair) {
    const auto winds_alike = [](const Face& a, const Face& b) {
      return std::ranges::find(b, a[0]) - b.begin() == (std::ranges::find(b, a[1]) - b.begin() + 2) % 3;
    };
    TracedFace added;
    for (int corner = 0; corner < 3; ++corner) {
      const Index vertex = twin.corners()[corner];
      added.vertices[corner] =
          pair.vertices_after[std::ranges::find(pair.vertices_before, vertex) - pair.vertices_before.begin()];
      added.sources[corner] = {twin.primitive, vertex};
    }
    // Where only one of the two objects is mirrored, their corners are listed the other way round.
    if (winds_alike(pair.before->corners(), pair.vertices_before) !=
        winds_alike(pair.after->corners(), pair.vertices_after)) {
      std::swap(added.vertices[1], added.vertices[2]);
      std::swap(added.sources[1], added.sources[2]);
    }
    changes_.at(pair.after->primitive).faces.push_back(added);
  }

  /// A vertex that the editor has made of several becomes several again.
  static void rebuild(Primitive& primitive, const PrimitiveChange& change) {
    std::map<std::pair<Index, VertexRef>, Index> places;
    std::vector<Index> kept;
    std::vector<VertexRef> sources;
    std::vector<Face> faces;
    for (const TracedFace& traced : change.faces) {
      Face& face = faces.emplace_back();
      for (int corner = 0; corner < 3; ++corner) {
        const auto [known, is_new] = places.try_emplace({traced.vertices[corner], traced.sources[corner]}, kept.size());
        face[corner] = known->second;
        if (!is_new) continue;
        kept.push_back(traced.vertices[corner]);
        sources.push_back(traced.sources[corner]);
      }
    }
    const Wanted& wanted = change.wanted;
    primitive = with_vertices(wanted.morphs ? in_bind_pose(std::move(primitive)) : std::move(primitive), kept);
    primitive.faces = std::move(faces);
    if (wanted.all_colors || (wanted.missing_colors && primitive.colors.empty()))
      primitive.colors = fetched<Rgba>(sources, {255, 255, 255, 255}, &Primitive::colors);
    if (wanted.uvs) primitive.uvs = fetched<vec2>(sources, vec2(0), &Primitive::uvs);
    if (wanted.second_uvs) primitive.second_uvs = fetched<vec2>(sources, vec2(0), &Primitive::second_uvs);
    if (wanted.normals) {
      std::vector<vec3> normals = fetched<vec3>(sources, kUp, &Primitive::normals);
      if (normals.empty() || change.keeps_shape) primitive.normals = std::move(normals);
    }
    if (wanted.morphs) fetch_morphs(primitive, sources);
  }

  void restore_weights(Index source, Index mesh) {
    const Mesh& original = work_.original.scene().meshes[source];
    const bool has_lost_them = work_.edited.scene().meshes[mesh].weights.empty();
    std::vector<float>& weights = work_.scene.meshes[mesh].weights;
    if (has_lost_them) weights = original.weights;
    for (Index morph = 0; morph < weights.size(); ++morph) {
      const TimedChannel* timed = work_.original.timeline().find(source, ChannelPath::weight, morph);
      if (!timed) continue;
      // The still that an editor saves is whichever frame it was showing.
      weights[morph] = original.weights[morph];
      if (has_lost_them || is_resampled(work_, source, mesh, ChannelPath::weight, morph))
        work_.channels.replace(mesh, ChannelPath::weight, morph, timed);
    }
  }

  Restoring& work_;
  FaceComparer faces_;
  std::set<const Primitive*> visited_;
  std::map<const Primitive*, PrimitiveChange> changes_;
};

}  // namespace

void restore_meshes(Restoring& work) {
  MeshRestorer restorer(work);
  // An instance that was there before knows its original better than a copy does.
  for (const bool is_old : {true, false}) {
    for (Index node = 0; node < work.edited.size(); ++node) {
      if ((work.lineage.nodes.predecessors[node] != kNoIndex) == is_old) restorer.restore_object(node);
    }
  }
  restorer.finish();
}

}  // namespace paddock
