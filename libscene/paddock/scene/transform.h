#pragma once

#include <optional>
#include <vector>

#include "paddock/scene/scene.h"

namespace paddock {

/// From a right-handed space with Z up. It is a rotation, so windings stay. `0 - y` avoids making a negative zero.
inline vec3 from_z_up(vec3 v) { return {v.x, v.z, 0 - v.y}; }
inline quat from_z_up(quat q) { return {q.w, q.x, q.z, 0 - q.y}; }
inline vec3 scale_from_z_up(vec3 s) { return {s.x, s.z, s.y}; }
dmat3 from_z_up(const dmat3& basis);
/// Scene::to_source for such a space.
dmat4 to_z_up_matrix();

dmat4 to_matrix(const Transform& transform);
UvMatrix uv_matrix(const UvTransform& transform);
/// Each node's matrix to world space.
std::vector<dmat4> world_matrices(const Scene& scene);
inline bool mirrors(const dmat4& matrix) { return glm::determinant(dmat3(matrix)) < 0; }
inline vec3 transform_point(const dmat4& matrix, vec3 point) { return vec3(matrix * glm::dvec4(point, 1)); }

/// Any linear map as `outer.rotation * outer.scale * inner`, so that two nested nodes can hold even a shear.
struct SplitBasis {
  Transform outer;
  std::optional<quat> inner;  ///< Only where one node is not enough.
};
SplitBasis split_basis(const dmat3& basis);

/// In the middle of a gate, with +Z the way through it.
Transform frame_of(const Section& section);

/// The rotation that takes +Z to the pose's forward and +Y towards its up.
quat facing(const Pose& pose);

}  // namespace paddock
