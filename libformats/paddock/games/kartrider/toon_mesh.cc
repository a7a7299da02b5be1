#include "paddock/games/kartrider/toon_mesh.h"

#include <algorithm>

#include "paddock/base/error.h"
#include "paddock/games/kartrider/track_edit.h"
#include "paddock/scene/transform.h"

namespace paddock::kartrider {
namespace {

constexpr std::uint16_t kNoNeighbour = 0xFFFF;

using OutlineFlags = decltype(one_s::ToonMesh::Face::outline);

/// A face is known again by its texture coordinates, which outlive a change of shape.
class OutlineFinder {
 public:
  explicit OutlineFinder(const one_s::ToonMesh* model) {
    std::map<OutlineFlags, std::size_t> counts;
    for (const one_s::ToonMesh::Face& face :
         model ? std::span(model->faces) : std::span<const one_s::ToonMesh::Face>()) {
      if (std::ranges::max(face.wedges) >= model->wedges.size()) continue;
      by_uvs_.emplace(key_of(*model, face), face.outline);
      if (++counts[face.outline] > counts[usual_]) usual_ = face.outline;
    }
  }

  /// The two halves of a kart share their coordinates, and an editor keeps the faces' order.
  OutlineFlags take_flags_for(const one_s::ToonMesh& mesh, const one_s::ToonMesh::Face& face) {
    const auto [first, last] = by_uvs_.equal_range(key_of(mesh, face));
    if (first == last) return usual_;
    const OutlineFlags flags = first->second;
    if (std::next(first) != last) by_uvs_.erase(first);
    return flags;
  }

 private:
  using Key = std::array<std::pair<long, long>, 3>;

  static Key key_of(const one_s::ToonMesh& mesh, const one_s::ToonMesh::Face& face) {
    constexpr float kSteps = 4096;
    Key key;
    for (std::size_t corner = 0; corner < key.size(); ++corner) {
      const vec2 uv = mesh.wedges[face.wedges[corner]].uv * kSteps;
      key[corner] = {std::lround(uv.x), std::lround(uv.y)};
    }
    std::ranges::sort(key);
    return key;
  }

  std::multimap<Key, OutlineFlags> by_uvs_;
  OutlineFlags usual_{};
};

/// Neighbour c lies across the edge from corner c to the next, which it runs along the other way.
void find_neighbours(one_s::ToonMesh& mesh) {
  std::multimap<std::pair<std::uint16_t, std::uint16_t>, std::pair<std::size_t, std::size_t>> open;
  for (std::size_t index = 0; index < mesh.faces.size(); ++index) {
    one_s::ToonMesh::Face& face = mesh.faces[index];
    face.neighbours.fill(kNoNeighbour);
    if (std::set(face.positions.begin(), face.positions.end()).size() < 3) continue;
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const std::uint16_t from = face.positions[corner], to = face.positions[(corner + 1) % 3];
      const auto across = open.find({to, from});
      if (across == open.end()) {
        open.insert({{from, to}, {index, corner}});
        continue;
      }
      const auto [other, others_corner] = across->second;
      face.neighbours[corner] = other;
      mesh.faces[other].neighbours[others_corner] = index;
      open.erase(across);
    }
  }
}

}  // namespace

one_s::ToonMesh make_toon_mesh(std::span<const ObjectFace> faces, const ToonMeshForm& form, const std::string& object) {
  const auto check_fits = [&](std::size_t count) {
    if (count >= kNoNeighbour)
      throw Error(fmt::format(
          "\"{}\" has too many faces or corners for one part of a kart, which holds 65,534; split it or simplify it",
          object));
  };
  check_fits(faces.size());
  one_s::ToonMesh mesh;
  std::map<std::array<float, 3>, std::uint16_t> positions, normals;
  std::map<std::tuple<std::uint16_t, std::uint16_t, float, float>, std::uint16_t> wedges;
  const auto number = [&](auto& known, const auto& key, auto& list, const auto& value) {
    const auto [place, is_new] = known.try_emplace(key, list.size());
    if (is_new) list.push_back(value);
    check_fits(list.size());
    return place->second;
  };
  const auto number_vector = [&](auto& known, std::vector<vec3>& list, vec3 value) {
    return number(known, std::array{value.x, value.y, value.z}, list, value);
  };
  const dmat3 turn = is_invertible(form.matrix) ? glm::transpose(glm::inverse(dmat3(form.matrix))) : dmat3(1);
  const bool is_reversed = mirrors(form.matrix) != form.reverses;
  OutlineFinder outlines(form.model);
  for (const ObjectFace& face : faces) {
    const Primitive& primitive = *face.primitive;
    one_s::ToonMesh::Face made{};
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const std::size_t from = is_reversed ? (3 - corner) % 3 : corner;
      const Index vertex = face.corners()[from];
      const dvec3 normal = primitive.normals.empty() ? area_normal(face.triangle()) : dvec3(primitive.normals[vertex]);
      vec2 uv = primitive.uvs.empty() ? vec2(0) : primitive.uvs[vertex];
      if (form.flips_v) uv.y = 1 - uv.y;
      const one_s::ToonMesh::Wedge wedge{
          number_vector(positions, mesh.positions, to_z_up(transform_point(form.matrix, face.triangle()[from]))),
          number_vector(normals, mesh.normals, to_z_up(normalize_or(turn * normal, kUp))), uv};
      made.positions[corner] = wedge.position;
      made.wedges[corner] = number(wedges, std::tuple(wedge.position, wedge.normal, uv.x, uv.y), mesh.wedges, wedge);
    }
    made.outline = outlines.take_flags_for(mesh, made);
    mesh.faces.push_back(made);
  }
  find_neighbours(mesh);
  return mesh;
}

}  // namespace paddock::kartrider
