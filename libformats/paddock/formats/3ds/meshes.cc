#include "paddock/formats/3ds/meshes.h"

#include <algorithm>
#include <utility>

#include "paddock/base/thread_pool.h"
#include "paddock/passes/repair.h"
#include "paddock/passes/weld.h"
#include "paddock/scene/transform.h"

namespace paddock::tds {
namespace {

/// Faces side by side, so that compilers vectorise the work on them.
class FaceBatch {
 public:
  static constexpr std::size_t kSize = 16;

  void set(std::size_t lane, const Triangle& triangle) {
#pragma GCC unroll 3
    for (std::size_t c = 0; c < 3; ++c) {
      const vec3 edge = triangle[(c + 1) % 3] - triangle[c];
      x_[c][lane] = edge.x;
      y_[c][lane] = edge.y;
      z_[c][lane] = edge.z;
    }
  }

  void measure() {
    for (std::size_t c = 0; c < 3; ++c) {
      for (std::size_t i = 0; i < kSize; ++i) {
        const float inverse = 1 / std::sqrt(x_[c][i] * x_[c][i] + y_[c][i] * y_[c][i] + z_[c][i] * z_[c][i] + 1e-36F);
        x_[c][i] *= inverse, y_[c][i] *= inverse, z_[c][i] *= inverse;
      }
    }
    for (std::size_t i = 0; i < kSize; ++i) {
      const float x = y_[0][i] * z_[1][i] - z_[0][i] * y_[1][i], y = z_[0][i] * x_[1][i] - x_[0][i] * z_[1][i],
                  z = x_[0][i] * y_[1][i] - y_[0][i] * x_[1][i];
      const float inverse = 1 / std::sqrt(x * x + y * y + z * z + 1e-36F);
      normal_[0][i] = x * inverse, normal_[1][i] = y * inverse, normal_[2][i] = z * inverse;
    }
    for (std::size_t c = 0, before = 2; c < 3; before = c++) {
      for (std::size_t i = 0; i < kSize; ++i) {
        // From the cosine to within 0.004 radians, which is plenty for a weight and far quicker than acos.
        const float cosine = -(x_[c][i] * x_[before][i] + y_[c][i] * y_[before][i] + z_[c][i] * z_[before][i]);
        const float size = std::abs(cosine);
        const float acute = std::sqrt(std::abs(1 - size)) * (1.5708F + size * (-0.2046F + size * 0.0511F));
        angle_[c][i] = 1.5708F - std::copysign(1.5708F - acute, cosine);
      }
    }
  }

  /// The face's unit normal, times the angle of that corner.
  vec3 weighted_normal(std::size_t lane, std::size_t corner) const {
    return vec3(normal_[0][lane], normal_[1][lane], normal_[2][lane]) * angle_[corner][lane];
  }

 private:
  using Rows = std::array<std::array<float, kSize>, 3>;
  Rows x_{}, y_{}, z_{};  ///< Of each edge.
  Rows normal_{}, angle_{};
};

/// Sums face normals by position and smoothing mask. By position, not by point, since writers split points at UV seams.
class Smoother {
 public:
  explicit Smoother(const std::vector<vec3>& points)
      : points_(points), place_(weld_points(points)), first_(points.size(), kNoIndex) {
    sums_.reserve(points.size());
  }

  void add(const Face& face, std::uint32_t mask) {
    batch_.set(waiting_count_, {points_[face[0]], points_[face[1]], points_[face[2]]});
    waiting_[waiting_count_++] = {face, mask};
    if (waiting_count_ == waiting_.size()) flush();
  }

  /// Call it after the last face.
  void flush() {
    batch_.measure();
    for (std::size_t lane = 0; lane < waiting_count_; ++lane) {
      const auto& [face, mask] = waiting_[lane];
#pragma GCC unroll 3
      for (std::size_t c = 0; c < 3; ++c) {
        Index& first = first_[place_[face[c]]];
        Index at = first;
        for (int seen = 0; at != kNoIndex && sums_[at].mask != mask && ++seen < kMostMasks;) at = sums_[at].next;
        if (at == kNoIndex) at = first = append(sums_, Sum{mask, first});
        sums_[at].normal += batch_.weighted_normal(lane, c);
      }
    }
    waiting_count_ = 0;
  }

  /// Not of unit length. It is zero where faces lie back to back, so that repair() takes a face's own.
  vec3 normal(Index point, std::uint32_t mask) const {
    // Three floats, since g++ adds to a vec3 in memory, and each addition then waits for the last.
    float x = 0, y = 0, z = 0;
    for (Index at = first_[place_[point]]; at != kNoIndex; at = sums_[at].next) {
      const Sum& sum = sums_[at];
      const auto share = static_cast<float>((sum.mask & mask) != 0);
      x += sum.normal.x * share;
      y += sum.normal.y * share;
      z += sum.normal.z * share;
    }
    return x * x + y * y + z * z < kRoundingNoise * kRoundingNoise ? vec3(0) : vec3(x, y, z);
  }

 private:
  /// Bounds the work at one position. Real meshes have a handful.
  static constexpr int kMostMasks = 64;
  static constexpr float kRoundingNoise = 1e-3F;

  struct Sum {
    std::uint32_t mask;
    Index next;
    vec3 normal{0};
  };

  const std::vector<vec3>& points_;
  std::vector<Index> place_;
  std::vector<Index> first_;
  std::vector<Sum> sums_;
  FaceBatch batch_;
  std::array<std::pair<Face, std::uint32_t>, FaceBatch::kSize> waiting_{};
  std::size_t waiting_count_ = 0;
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
    const bool all_are_finite = std::ranges::all_of(points_, [](vec3 point) { return is_finite(point); });
    for (Index f = 0; f < stored.faces.size(); ++f) {
      const Face face = corners(f);
      if (mask(f) == 0 || std::ranges::max(face) >= points_.size()) continue;
      if (all_are_finite || std::ranges::all_of(face, [&](Index i) { return is_finite(points_[i]); }))
        smoother_.add(face, mask(f));
    }
    smoother_.flush();
    first_vertex_.assign(points_.size(), kNoIndex);
  }

  Primitive primitive(const std::vector<Index>& faces, const Map* map) {
    // Bounds the search for an equal vertex at a point that very many faces share.
    constexpr int kMostTries = 16;
    const bool smooth = std::ranges::any_of(faces, [&](Index f) { return mask(f) != 0; });
    const bool has_uvs = !stored_.uvs.empty();
    Primitive result;
    result.faces.reserve(faces.size());
    std::vector<Vertex> vertices;
    const std::size_t likely = std::min(3 * faces.size(), points_.size() + points_.size() / 2);
    vertices.reserve(likely);
    result.positions.reserve(likely);
    if (smooth) result.normals.reserve(likely);
    if (has_uvs) result.uvs.reserve(likely);
    for (const Index f : faces) {
      const Face face = corners(f);
      Face& made = result.faces.emplace_back(Face{kNoIndex, kNoIndex, kNoIndex});
      if (std::ranges::max(face) >= points_.size()) continue;
      const std::array<vec2, 3> uvs = has_uvs ? corner_uvs(stored_, stored_.faces[f]) : std::array<vec2, 3>();
      const std::uint32_t own_mask = mask(f);
      const bool flat = smooth && own_mask == 0;
      const vec3 flat_normal =
          flat ? normalize_or(area_normal({points_[face[0]], points_[face[1]], points_[face[2]]}), kUp) : kUp;
#pragma GCC unroll 3
      for (std::size_t c = 0; c < 3; ++c) {
        const Index point = face[c];
        const auto is_same = [&](Index v) {
          return vertices[v].mask == own_mask && vertices[v].uv == uvs[c] &&
                 (!flat || result.normals[v] == flat_normal);
        };
        Index at = first_vertex_[point];
        for (int tries = 0; at != kNoIndex && !is_same(at);) at = ++tries < kMostTries ? vertices[at].next : kNoIndex;
        if (at == kNoIndex) {
          at = vertices.size();
          vertices.emplace_back() = {point, std::exchange(first_vertex_[point], at), own_mask, uvs[c]};
          result.positions.push_back(points_[point]);
          if (smooth) result.normals.push_back(flat ? flat_normal : smoother_.normal(point, own_mask));
          if (has_uvs) result.uvs.push_back(place_uv(uvs[c], map));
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

using Parts = std::vector<std::pair<const StoredMaterial*, Primitive>>;

Parts parts_by_material(const StoredMesh& stored, const dmat4& matrix, const Materials& materials) {
  std::vector<const StoredMaterial*> material_of(stored.faces.size());
  for (const auto& [name, faces] : stored.faces_by_material) {
    const StoredMaterial* material = materials.find(name);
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
  Parts parts;
  for (const auto& [material, faces] : faces_by_material)
    parts.emplace_back(material, builder.primitive(faces, main_map(material)));
  return parts;
}

Mesh mesh_of(const StoredMesh& stored, Parts& parts, Materials& materials, Importer& importer) {
  Mesh mesh{name_text(stored.name, importer)};
  if (!stored.uvs.empty() && stored.uvs.size() < stored.points.size())
    importer.warnings().add("filled in missing texture coordinates", mesh.name);
  for (const auto& [name, faces] : stored.faces_by_material) {
    if (!materials.find(name) && !faces.empty())
      importer.warnings().add("faces name a material that is not there", name_text(name, importer));
  }
  for (auto& [material, primitive] : parts) {
    repair(primitive, mesh.name, importer.warnings());
    if (primitive.faces.empty()) continue;
    primitive.material = materials.scene_material(material, !stored.uvs.empty());
    mesh.primitives.push_back(std::move(primitive));
  }
  return mesh;
}

}  // namespace

std::vector<Index> build_meshes(std::span<const PlacedMesh> placed, Materials& materials, Importer& importer) {
  std::vector<Parts> parts(placed.size());
  parallel_for(placed.size(),
               [&](std::size_t i) { parts[i] = parts_by_material(*placed[i].stored, placed[i].matrix, materials); });
  std::vector<Index> indices;
  for (std::size_t i = 0; i < placed.size(); ++i) {
    Mesh mesh = mesh_of(*placed[i].stored, parts[i], materials, importer);
    indices.push_back(mesh.primitives.empty() ? kNoIndex : append(importer.scene().meshes, std::move(mesh)));
  }
  return indices;
}

}  // namespace paddock::tds
