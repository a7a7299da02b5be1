#include "paddock/passes/repair.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <tuple>

namespace paddock {
namespace {

template <class T>
std::vector<T> gather(const std::vector<T>& values, const std::vector<Index>& places) {
  std::vector<T> result;
  if (values.empty()) return result;
  result.reserve(places.size());
  for (const Index place : places) result.push_back(values[place]);
  return result;
}

/// All but the normals.
void gather_vertices(const Primitive& primitive, const std::vector<Index>& kept, Primitive& result) {
  result.positions = gather(primitive.positions, kept);
  result.uvs = gather(primitive.uvs, kept);
  result.second_uvs = gather(primitive.second_uvs, kept);
  result.colors = gather(primitive.colors, kept);
  result.tangents = gather(primitive.tangents, kept);
  result.influences = gather(primitive.influences, kept);
  result.bind_positions = gather(primitive.bind_positions, kept);
  result.bind_normals = gather(primitive.bind_normals, kept);
  for (const Morph& morph : primitive.morphs)
    result.morphs.push_back({gather(morph.positions, kept), gather(morph.normals, kept), gather(morph.uvs, kept)});
}

void repair_normals(Primitive& primitive) {
  bool any_lost = false;
  for (vec3& normal : primitive.normals) {
    // Floats are quicker, and will do unless the square overflows or underflows.
    const float squared = glm::dot(normal, normal);
    normal = squared > 1e-20F && squared < 1e20F ? normal * (1 / std::sqrt(squared)) : normalize_or(normal, vec3(0));
    any_lost = any_lost || normal == vec3(0);
  }
  if (!any_lost) return;
  const auto& points = primitive.positions;
  for (const Face& face : primitive.faces) {
    for (const Index corner : face) {
      if (primitive.normals[corner] != vec3(0)) continue;
      primitive.normals[corner] = normalize_or(area_normal({points[face[0]], points[face[1]], points[face[2]]}), kUp);
    }
  }
  std::ranges::replace(primitive.normals, vec3(0), kUp);
}

/// One of no length, as programs write where a face's UVs have no area, gets any direction across the normal.
void repair_tangents(Primitive& primitive) {
  if (primitive.normals.empty()) primitive.tangents.clear();
  for (std::size_t i = 0; i < primitive.tangents.size(); ++i) {
    vec4& tangent = primitive.tangents[i];
    const vec3 across = normalize_or(glm::cross(primitive.normals[i], kUp), {1, 0, 0});
    tangent = {normalize_or(vec3(tangent), across), tangent.w < 0 ? -1 : 1};
  }
}

/// Returns whether any was.
template <class Vector>
bool zero_if_not_finite(std::vector<Vector>& values) {
  bool any = false;
  for (Vector& value : values) {
    if (is_finite(value)) continue;
    value = Vector(0);
    any = true;
  }
  return any;
}

}  // namespace

void repair(Primitive& primitive, std::string_view name, Warnings& warnings) {
  const auto& points = primitive.positions;
  const auto drop_faces = [&](const char* problem, auto is_bad) {
    const auto has_bad_corner = [&](const Face& face) { return std::ranges::any_of(face, is_bad); };
    if (std::erase_if(primitive.faces, has_bad_corner) > 0) warnings.add(problem, name);
  };
  drop_faces("dropped faces that name a missing vertex", [&](Index i) { return i >= points.size(); });
  if (!std::ranges::all_of(points, [](vec3 point) { return is_finite(point); })) {
    drop_faces("dropped faces with a point that is not finite", [&](Index i) { return !is_finite(points[i]); });
    std::vector<Index> all(primitive.faces.size());
    std::iota(all.begin(), all.end(), 0);
    primitive = subset(primitive, all);
  }

  for (std::vector<vec2>* set : {&primitive.uvs, &primitive.second_uvs}) {
    if (zero_if_not_finite(*set)) warnings.add("zeroed texture coordinates that are not finite", name);
  }
  for (Morph& morph : primitive.morphs) {
    const std::array zeroed{zero_if_not_finite(morph.positions), zero_if_not_finite(morph.normals),
                            zero_if_not_finite(morph.uvs)};
    if (std::ranges::count(zeroed, true) > 0) warnings.add("vertices whose morph is not finite stay still", name);
  }
  repair_normals(primitive);
  repair_tangents(primitive);
}

bool repair(Influence& influence, std::size_t bone_count) {
  Influence kept{.weights = vec4(0)};
  int count = 0;
  bool is_whole = true;
  for (int k = 0; k < 4; ++k) {
    const float weight = influence.weights[k];
    if (weight == 0) continue;
    if (influence.bones[k] >= bone_count || weight < 0 || !is_finite(weight)) {
      is_whole = false;
      continue;
    }
    const auto place = static_cast<int>(std::find(kept.bones.begin(), kept.bones.begin() + count, influence.bones[k]) -
                                        kept.bones.begin());
    if (place == count) kept.bones[count++] = influence.bones[k];
    kept.weights[place] += weight;
  }
  const float total = glm::dot(kept.weights, vec4(1));
  influence = count > 0 ? Influence{kept.bones, kept.weights / total} : Influence();
  return is_whole && std::abs(total - 1) < 0.02F;
}

Primitive with_vertices(const Primitive& primitive, const std::vector<Index>& kept) {
  Primitive result{.material = primitive.material, .hidden = primitive.hidden};
  result.normals = gather(primitive.normals, kept);
  gather_vertices(primitive, kept, result);
  return result;
}

Primitive subset(const Primitive& primitive, std::span<const Index> faces) {
  std::vector<Index> new_place(primitive.positions.size(), kNoIndex);
  std::vector<Index> kept;
  std::vector<Face> renumbered;
  renumbered.reserve(faces.size());
  for (const Index index : faces) {
    Face face = primitive.faces[index];
    for (Index& corner : face) {
      if (new_place[corner] == kNoIndex) new_place[corner] = append(kept, corner);
      corner = new_place[corner];
    }
    renumbered.push_back(face);
  }
  Primitive result = with_vertices(primitive, kept);
  result.faces = std::move(renumbered);
  return result;
}

std::vector<Index> twin_faces(const Primitive& primitive) {
  std::set<Face> seen;
  std::vector<Index> twins;
  for (Index i = 0; i < primitive.faces.size(); ++i) {
    Face corners = primitive.faces[i];
    std::ranges::sort(corners);
    if (!seen.insert(corners).second) twins.push_back(i);
  }
  return twins;
}

Primitive with_separate_twins(const Primitive& primitive) {
  std::vector<Index> kept(primitive.positions.size());
  std::iota(kept.begin(), kept.end(), 0);
  std::vector<Face> faces = primitive.faces;
  for (const Index twin : twin_faces(primitive)) {
    for (Index& corner : faces[twin]) corner = append(kept, corner);
  }
  Primitive result = with_vertices(primitive, kept);
  result.faces = std::move(faces);
  return result;
}

Primitive with_flat_normals(const Primitive& primitive) {
  Primitive result{.material = primitive.material, .hidden = primitive.hidden};
  // Faces in one plane still share their vertices.
  std::map<std::tuple<Index, float, float, float>, Index> places;
  std::vector<Index> kept;
  for (Face face : primitive.faces) {
    const auto& points = primitive.positions;
    const vec3 normal = normalize_or(area_normal({points[face[0]], points[face[1]], points[face[2]]}), kUp);
    for (Index& corner : face) {
      const auto [known, is_new] = places.try_emplace({corner, normal.x, normal.y, normal.z}, kept.size());
      if (is_new) {
        kept.push_back(corner);
        result.normals.push_back(normal);
      }
      corner = known->second;
    }
    result.faces.push_back(face);
  }
  gather_vertices(primitive, kept, result);
  return result;
}

void reverse_winding(Primitive& primitive) {
  for (Face& face : primitive.faces) std::swap(face[1], face[2]);
}

}  // namespace paddock
