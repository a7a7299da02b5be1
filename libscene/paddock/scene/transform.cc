#include "paddock/scene/transform.h"

#include <algorithm>

namespace paddock {
namespace {

const dmat3 kToZUp(1, 0, 0, 0, 0, 1, 0, -1, 0);

bool columns_are_orthogonal(const dmat3& m, double tolerance) {
  for (int i = 0; i < 3; ++i) {
    const dvec3& a = m[i];
    const dvec3& b = m[(i + 1) % 3];
    if (std::abs(glm::dot(a, b)) > tolerance * glm::length(a) * glm::length(b)) return false;
  }
  return true;
}

/// One-sided Jacobi: turns pairs of columns until they are orthogonal, and returns the whole turn.
dmat3 orthogonalise_columns(dmat3& m) {
  dmat3 turn(1);
  for (int step = 0; step < 60 && !columns_are_orthogonal(m, 1e-12); ++step) {
    const int i = step % 3;
    const int j = (i + 1) % 3;
    const double overlap = glm::dot(m[i], m[j]);
    if (overlap == 0) continue;
    // The smaller of the two turns that would do: the larger swaps columns, and a pair may then never meet.
    const double angle = std::atan(2 * overlap / (glm::dot(m[i], m[i]) - glm::dot(m[j], m[j]))) / 2;
    dmat3 plane(1);
    plane[i][i] = plane[j][j] = std::cos(angle);
    plane[i][j] = std::sin(angle);
    plane[j][i] = -plane[i][j];
    m = m * plane;
    turn = turn * plane;
  }
  return turn;
}

dvec3 any_perpendicular(dvec3 v) {
  return glm::normalize(glm::cross(v, std::abs(v.x) < 0.7 ? dvec3(1, 0, 0) : dvec3(0, 1, 0)));
}

/// For orthogonal columns. Those of no length get a direction from the others.
Transform rotation_and_scale(const dmat3& m) {
  std::array<int, 3> order{0, 1, 2};
  std::ranges::stable_sort(order, std::greater(), [&](int i) { return glm::length(m[i]); });
  const auto [longest, middle, shortest] = order;
  const double size = glm::length(m[longest]);
  if (size == 0) return {.scale = vec3(0)};

  dmat3 axes(1);
  axes[longest] = m[longest] / size;
  axes[middle] = glm::length(m[middle]) > size * 1e-12 ? glm::normalize(m[middle]) : any_perpendicular(axes[longest]);
  axes[shortest] = glm::cross(axes[(shortest + 1) % 3], axes[(shortest + 2) % 3]);
  return {.rotation = quat(glm::normalize(glm::quat_cast(axes))),
          .scale = vec3(glm::dot(axes[0], m[0]), glm::dot(axes[1], m[1]), glm::dot(axes[2], m[2]))};
}

}  // namespace

dmat3 from_z_up(const dmat3& basis) { return glm::transpose(kToZUp) * basis * kToZUp; }

dmat4 to_z_up_matrix() { return {kToZUp}; }

dmat4 to_matrix(const Transform& transform) {
  dmat4 matrix = glm::mat4_cast(glm::normalize(glm::dquat(transform.rotation)));
  for (int axis = 0; axis < 3; ++axis) matrix[axis] *= static_cast<double>(transform.scale[axis]);
  matrix[3] = glm::dvec4(transform.translation, 1);
  return matrix;
}

UvMatrix uv_matrix(const UvTransform& transform) {
  const float sine = std::sin(transform.rotation), cosine = std::cos(transform.rotation);
  return {vec2(cosine, -sine) * transform.scale.x, vec2(sine, cosine) * transform.scale.y, transform.offset};
}

std::vector<dmat4> world_matrices(const Scene& scene) {
  std::vector<dmat4> matrices;
  matrices.reserve(scene.nodes.size());
  for (const Node& node : scene.nodes) {
    const dmat4 local = to_matrix(node.transform);
    matrices.push_back(node.parent == kNoIndex ? local : matrices[node.parent] * local);
  }
  return matrices;
}

SplitBasis split_basis(const dmat3& basis) {
  // Above the rounding of a rotation stored in floats, and below what moves a point visibly.
  constexpr double kShearTolerance = 2e-6;
  if (columns_are_orthogonal(basis, kShearTolerance)) return {rotation_and_scale(basis)};
  dmat3 turned = basis;
  const dmat3 turn = orthogonalise_columns(turned);
  return {rotation_and_scale(turned), quat(glm::normalize(glm::quat_cast(glm::transpose(turn))))};
}

Transform frame_of(const Section& section) {
  const quat rotation = facing({.forward = section.normal});
  Bounds box;
  for (const Triangle& triangle : section.gate) {
    for (const vec3 corner : triangle) box.add(glm::conjugate(rotation) * corner);
  }
  return {box.empty() && !section.line.empty() ? section.line.front().position : rotation * box.centre(), rotation};
}

quat facing(const Pose& pose) {
  const dvec3 forward = pose.forward;
  const dvec3 left = normalize_or(glm::cross(dvec3(pose.up), forward), any_perpendicular(forward));
  return {glm::normalize(glm::quat_cast(dmat3(left, glm::cross(forward, left), forward)))};
}

}  // namespace paddock
