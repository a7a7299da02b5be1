#include "paddock/games/kartrider/edited_meshes.h"

#include <algorithm>

#include "paddock/passes/pose.h"
#include "paddock/passes/repair.h"
#include "paddock/scene/transform.h"

namespace paddock::kartrider {
namespace {

/// The format has room for twice as many indices, but one other reader takes their count as signed.
constexpr std::size_t kMostFacesInAMesh = INT16_MAX / 3;

bool is_colored(const Primitive& primitive) {
  return std::ranges::any_of(primitive.colors, [](Rgba color) { return color != Rgba{255, 255, 255, 255}; });
}

template <class T>
void append_all(std::vector<T>& values, const std::vector<T>& more) {
  values.insert(values.end(), more.begin(), more.end());
}

/// Both have the same arrays.
void append_faces(Primitive& whole, const Primitive& part) {
  const auto first = static_cast<Index>(whole.positions.size());
  for (const Face& face : part.faces) whole.faces.push_back({first + face[0], first + face[1], first + face[2]});
  append_all(whole.positions, part.positions);
  append_all(whole.normals, part.normals);
  append_all(whole.uvs, part.uvs);
  append_all(whole.second_uvs, part.second_uvs);
  append_all(whole.colors, part.colors);
  whole.morphs.resize(part.morphs.size());
  for (std::size_t i = 0; i < part.morphs.size(); ++i) append_all(whole.morphs[i].positions, part.morphs[i].positions);
}

}  // namespace

MeshWriter::MeshWriter(const TrackEdit& edit, const SceneObjects& wanted, PropertyWriter& properties)
    : edit_(edit),
      wanted_(wanted),
      properties_(properties),
      controllers_(wanted.timeline(), edit.document),
      faces_(edit.original, wanted) {}

const std::vector<MeshPart>& MeshWriter::parts_of(Index node, const Visit* own, bool is_movable) {
  std::vector<Index> meshes{wanted_.node(node).mesh};
  for (const Index part : wanted_[node].parts) meshes.push_back(wanted_.node(part).mesh);
  const Key key{meshes,
                own ? own->source->vertices : nullptr,
                own ? edit_.original.mesh_of(own->node) : kNoIndex,
                own ? own->properties : one_s::Properties(),
                own && mirrors(edit_.original[own->node].world),
                mirrors(wanted_[node].world),
                is_movable};
  const auto [known, is_new] = parts_.try_emplace(key);
  if (!is_new || wanted_[node].faces.empty()) return known->second;
  const std::optional<MeshPart> kept = own ? with_old_geometry(node, *own, is_movable) : std::nullopt;
  return known->second = kept ? std::vector{*kept} : with_new_geometry(node, own, is_movable);
}

MeshPart MeshWriter::part_for(const ObjectFace& face, FaceNeeds needs, const Visit* own) {
  return {.properties = properties_.properties_for(face.primitive->material, needs, own),
          .is_drawn = face.verdict->drawn,
          .is_solid = is_solid(*face.verdict)};
}

std::optional<MeshPart> MeshWriter::with_old_geometry(Index node, const Visit& own, bool is_movable) {
  const SceneObject &object = wanted_[node], &original = edit_.original[own.node];
  if (original.faces.empty() || !original.parts.empty()) return std::nullopt;
  const ObjectMatch match{faces_.match_in_own_frames(own.node, node), true};
  if (!match.is_whole()) return std::nullopt;
  Differences differences;
  faces_.compare_vertices(own.node, node, match, {differences, ""});
  faces_.compare_bending(own.node, node, match, {differences, ""});
  if (!differences.empty() || !weights_alike(edit_.original.timeline(), edit_.original.mesh_of(own.node),
                                             wanted_.timeline(), wanted_.mesh_of(node)))
    return std::nullopt;

  // A toon mesh never collides, whatever its tag.
  const bool is_toon = own.source->toon_mesh != nullptr;
  const bool has_colors = is_colored(*original.faces.front().primitive);
  std::optional<MeshPart> kept;
  for (const ObjectFace& face : object.faces) {
    const bool solid = is_solid(*face.verdict);
    const MeshPart part =
        part_for(face, {is_movable || is_toon ? std::nullopt : std::optional(solid), has_colors}, &own);
    const bool is_as_first = !kept || std::tie(part.properties, part.is_drawn, part.is_solid) ==
                                          std::tie(kept->properties, kept->is_drawn, kept->is_solid);
    if (!is_as_first || (solid && is_toon && !is_movable)) return std::nullopt;
    kept = part;
  }
  const bool stores_colors = !is_toon && !own.source->vertices->colors.empty();
  const bool reads_alike =
      flips_v(kept->properties) == flips_v(own.properties) &&
      reverses_faces(kept->properties, mirrors(object.world)) ==
          reverses_faces(own.properties, mirrors(original.world)) &&
      (!stores_colors || shows_vertex_colors(kept->properties) == shows_vertex_colors(own.properties));
  return reads_alike ? kept : std::nullopt;
}

std::vector<MeshPart> MeshWriter::with_new_geometry(Index node, const Visit* own, bool is_movable) {
  struct Group {
    MeshPart part;
    std::vector<const ObjectFace*> faces;
  };
  // Faces go together if they come to the same properties, and their vertices have the same arrays.
  std::vector<Group> groups;
  std::map<std::tuple<one_s::Properties, bool, bool, std::array<bool, 4>>, Index> places;
  const Primitive* last = nullptr;
  bool has_colors = false;
  for (const ObjectFace& face : wanted_[node].faces) {
    const Primitive& primitive = *face.primitive;
    if (std::exchange(last, &primitive) != &primitive) has_colors = is_colored(primitive);
    const MeshPart part =
        part_for(face, {is_movable ? std::nullopt : std::optional(is_solid(*face.verdict)), has_colors}, own);
    const std::array lacks{primitive.normals.empty(), primitive.uvs.empty(), primitive.second_uvs.empty(),
                           primitive.colors.empty()};
    const auto [place, is_new] = places.try_emplace({part.properties, part.is_drawn, part.is_solid, lacks});
    if (is_new || groups[place->second].faces.size() == kMostFacesInAMesh) place->second = append(groups, Group{part});
    groups[place->second].faces.push_back(&face);
  }
  std::vector<MeshPart> parts;
  for (Group& group : groups) {
    group.part.vertices = vertices_of(node, group.faces, group.part.properties);
    parts.push_back(group.part);
  }
  return parts;
}

/// As in OneSMeshes, the other way.
const one_s::VertexData* MeshWriter::vertices_of(Index node, std::span<const ObjectFace* const> faces,
                                                 const one_s::Properties& properties) {
  Primitive part;
  for (std::size_t next = 0; next < faces.size();) {
    const Primitive& primitive = *faces[next]->primitive;
    std::vector<Index> chosen;
    for (; next < faces.size() && faces[next]->primitive == &primitive; ++next) chosen.push_back(faces[next]->face);
    append_faces(part, in_bind_pose(subset(primitive, chosen)));
  }
  if (reverses_faces(properties, mirrors(wanted_[node].world))) reverse_winding(part);
  if (flips_v(properties) || !part.second_uvs.empty()) part.uvs.resize(part.positions.size());
  for (vec2& uv : part.uvs) uv.y = flips_v(properties) ? 1 - uv.y : uv.y;
  const auto turn_all = [](std::vector<vec3>& vectors) { std::ranges::transform(vectors, vectors.begin(), to_z_up); };
  turn_all(part.positions);
  turn_all(part.normals);
  for (Morph& morph : part.morphs) turn_all(morph.positions);

  const one_s::Controller* morph = controllers_.morph_of(wanted_.mesh_of(node), part);
  one_s::VertexData& data =
      edit_.document.add(one_s::VertexData{std::move(part.positions), std::move(part.normals), std::move(part.colors),
                                           std::move(part.uvs), std::move(part.second_uvs)});
  data.morph = morph;
  for (const Face& face : part.faces) data.indices.insert(data.indices.end(), face.begin(), face.end());
  return &data;
}

}  // namespace paddock::kartrider
