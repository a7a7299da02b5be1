#include "paddock/formats/3ds/meshes.h"

#include <algorithm>
#include <utility>

#include "paddock/passes/repair.h"
#include "paddock/passes/weld.h"
#include "paddock/scene/transform.h"

namespace paddock::tds {
namespace {

/// A face's unit normal, times the angle of each corner. The loops are over four, so that compilers vectorise them.
Triangle weighted_normals(vec3 a, vec3 b, vec3 c) {
  using Four = std::array<float, 4>;
  const vec3 ab = b - a, bc = c - b, ca = a - c;
  Four inverse{glm::dot(ab, ab), glm::dot(bc, bc), glm::dot(ca, ca), 1};
  for (float& value : inverse) value = 1 / std::sqrt(value + 1e-36F);
  const vec3 across = glm::cross(ab * inverse[0], bc * inverse[1]);
  const vec3 normal = across * (1 / std::sqrt(glm::dot(across, across) + 1e-36F));
  Four angles{-glm::dot(ab, ca) * inverse[0] * inverse[2], -glm::dot(bc, ab) * inverse[1] * inverse[0],
              -glm::dot(ca, bc) * inverse[2] * inverse[1], 0};
  for (float& value : angles) {
    // From the cosine to within 0.004 radians, which is plenty for a weight and far quicker than acos.
    const float size = std::abs(value);
    const float acute = std::sqrt(std::abs(1 - size)) * (1.5708F + size * (-0.2046F + size * 0.0511F));
    value = 1.5708F - std::copysign(1.5708F - acute, value);
  }
  return {normal * angles[0], normal * angles[1], normal * angles[2]};
}

/// Sums face normals by position and smoothing mask. By position, not by point, since writers split points at UV seams.
class Smoother {
 public:
  explicit Smoother(const std::vector<vec3>& points)
      : points_(points), place_(weld_points(points)), first_(points.size(), kNoIndex) {
    sums_.reserve(points.size());
  }

  void add(const Face& face, std::uint32_t mask) {
    const Triangle normals = weighted_normals(points_[face[0]], points_[face[1]], points_[face[2]]);
    for (std::size_t c = 0; c < 3; ++c) {
      Index& first = first_[place_[face[c]]];
      Index at = first;
      for (int seen = 0; at != kNoIndex && sums_[at].mask != mask && ++seen < kMostMasks;) at = sums_[at].next;
      if (at == kNoIndex) at = first = append(sums_, Sum{mask, first});
      sums_[at].normal += normals[c];
    }
  }

  /// Not of unit length.
  vec3 normal(Index point, std::uint32_t mask) const {
    vec3 sum(0);
    for (Index at = first_[place_[point]]; at != kNoIndex; at = sums_[at].next)
      sum += sums_[at].normal * static_cast<float>((sums_[at].mask & mask) != 0);
    return sum;
  }

 private:
  /// Bounds the work at one position. Real meshes have a handful.
  static constexpr int kMostMasks = 64;

  struct Sum {
    std::uint32_t mask;
    Index next;
    vec3 normal{0};
  };

  const std::vector<vec3>& points_;
  std::vector<Index> place_;
  std::vector<Index> first_;
  std::vector<Sum> sums_;
};

/// A flagged face that crosses the texture's seam gets its low corners moved past it.
std::array<vec2, 3> corner_uvs(const StoredMesh& mesh, const StoredFace& face) {
  std::array<vec2, 3> uvs{};
  for (std::size_t c = 0; c < 3; ++c) uvs[c] = face.corners[c] < mesh.uvs.size() ? mesh.uvs[face.corners[c]] : vec2(0);
  for (int axis = 0; axis < 2; ++axis) {
    if (!(face.flags & (axis == 0 ? 0x8 : 0x800))) continue;
    const auto [low, high] = std::minmax({uvs[0][axis], uvs[1][axis], uvs[2][axis]});
    for (vec2& uv : uvs) uv[axis] += high - low > 0.8F && uv[axis] < 0.5F ? std::ceil(high - low) : 0;
  }
  return uvs;
}

class MeshBuilder {
 public:
  MeshBuilder(const StoredMesh& stored, const dmat4& matrix)
      : stored_(stored), points_(moved(stored.points, matrix)), smoother_(points_) {
    for (Index f = 0; f < stored.faces.size(); ++f) {
      const Face face = corners(f);
      if (mask(f) != 0 &&
          std::ranges::all_of(face, [&](Index i) { return i < points_.size() && is_finite(points_[i]); }))
        smoother_.add(face, mask(f));
    }
    first_vertex_.assign(points_.size(), kNoIndex);
  }

  Primitive primitive(const std::vector<Index>& faces, const Map* map) {
    // Bounds the search for an equal vertex at a point that very many faces share.
    constexpr int kMostTries = 16;
    const bool smooth = std::ranges::any_of(faces, [&](Index f) { return mask(f) != 0; });
    Primitive result;
    result.faces.reserve(faces.size());
    std::vector<Vertex> vertices;
    const std::size_t likely = std::min(3 * faces.size(), points_.size() + points_.size() / 2);
    vertices.reserve(likely);
    result.positions.reserve(likely);
    if (smooth) result.normals.reserve(likely);
    if (!stored_.uvs.empty()) result.uvs.reserve(likely);
    for (const Index f : faces) {
      const Face face = corners(f);
      Face& made = result.faces.emplace_back(Face{kNoIndex, kNoIndex, kNoIndex});
      if (std::ranges::max(face) >= points_.size()) continue;
      const std::array<vec2, 3> uvs = corner_uvs(stored_, stored_.faces[f]);
      const bool flat = smooth && mask(f) == 0;
      const vec3 flat_normal =
          flat ? normalize_or(area_normal({points_[face[0]], points_[face[1]], points_[face[2]]}), kUp) : kUp;
      for (std::size_t c = 0; c < 3; ++c) {
        const Index point = face[c];
        const auto is_same = [&](Index v) {
          return vertices[v].mask == mask(f) && vertices[v].uv == uvs[c] && (!flat || result.normals[v] == flat_normal);
        };
        Index at = first_vertex_[point];
        for (int tries = 0; at != kNoIndex && !is_same(at);) at = ++tries < kMostTries ? vertices[at].next : kNoIndex;
        if (at == kNoIndex) {
          at = vertices.size();
          vertices.emplace_back() = {point, std::exchange(first_vertex_[point], at), mask(f), uvs[c]};
          result.positions.push_back(points_[point]);
          if (smooth) result.normals.push_back(flat ? flat_normal : smoother_.normal(point, mask(f)));
          if (!stored_.uvs.empty()) result.uvs.push_back(place_uv(uvs[c], map));
        }
        made[c] = at;
      }
    }
    for (const Vertex& vertex : vertices) first_vertex_[vertex.point] = kNoIndex;
    return result;
  }

 private:
  struct Vertex {
    Index point;
    Index next;  ///< Of the same point.
    std::uint32_t mask;
    vec2 uv;
  };

  static std::vector<vec3> moved(std::vector<vec3> points, const dmat4& matrix) {
    for (vec3& point : points) point = transform_point(matrix, point);
    return points;
  }
  Face corners(Index f) const {
    return {stored_.faces[f].corners[0], stored_.faces[f].corners[1], stored_.faces[f].corners[2]};
  }
  std::uint32_t mask(Index f) const { return f < stored_.smoothing.size() ? stored_.smoothing[f] : 0; }

  const StoredMesh& stored_;
  std::vector<vec3> points_;
  Smoother smoother_;
  std::vector<Index> first_vertex_;
};

}  // namespace

Mesh build_mesh(const StoredMesh& stored, const dmat4& matrix, Materials& materials, Importer& importer) {
  Mesh mesh{name_text(stored.name, importer)};
  if (!stored.uvs.empty() && stored.uvs.size() < stored.points.size())
    importer.warnings().add("filled in missing texture coordinates", mesh.name);
  std::vector<const StoredMaterial*> material_of(stored.faces.size());
  for (const auto& [name, faces] : stored.faces_by_material) {
    const StoredMaterial* material = materials.find(name);
    if (!material && !faces.empty())
      importer.warnings().add("faces name a material that is not there", name_text(name, importer));
    for (const std::uint16_t face : faces) {
      if (face < material_of.size()) material_of[face] = material;
    }
  }
  // The materials lie in one array, so their addresses sort in file order.
  std::map<const StoredMaterial*, std::vector<Index>> faces_by_material;
  for (Index f = 0; f < material_of.size();) {
    const StoredMaterial* material = material_of[f];
    for (auto& faces = faces_by_material[material]; f < material_of.size() && material_of[f] == material; ++f)
      faces.push_back(f);
  }

  MeshBuilder builder(stored, matrix);
  for (const auto& [material, faces] : faces_by_material) {
    Primitive primitive = builder.primitive(faces, main_map(material));
    repair(primitive, mesh.name, importer.warnings());
    if (primitive.faces.empty()) continue;
    primitive.material = materials.scene_material(material, !stored.uvs.empty());
    mesh.primitives.push_back(std::move(primitive));
  }
  return mesh;
}

}  // namespace paddock::tds
