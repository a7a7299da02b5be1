#include "paddock/passes/shapes.h"

namespace paddock {

constexpr int kRoundSegments = 24;

Primitive box_shape(vec3 size) {
  Primitive box;
  for (const vec3 normal : {vec3(1, 0, 0), vec3(-1, 0, 0), kUp, -kUp, vec3(0, 0, 1), vec3(0, 0, -1)}) {
    const vec3 up = normal.y == 0 ? kUp : vec3(0, 0, -normal.y);
    const vec3 right = glm::cross(up, normal);
    const auto first = static_cast<Index>(box.positions.size());
    for (const vec2 uv : {vec2(0, 1), vec2(1, 1), vec2(1, 0), vec2(0, 0)}) {
      box.positions.push_back((normal / 2.0F + right * (uv.x - 0.5F) + up * (0.5F - uv.y)) * size);
      box.normals.push_back(normal);
      box.uvs.push_back(uv);
    }
    box.faces.push_back({first, first + 1, first + 2});
    box.faces.push_back({first, first + 2, first + 3});
  }
  return box;
}

Primitive revolved_shape(std::span<const vec2> outline, int segments) {
  Primitive shape;
  const auto ring = static_cast<Index>(segments + 1);
  for (Index row = 0; row < outline.size(); ++row) {
    const vec2 along = outline[std::min<std::size_t>(row + 1, outline.size() - 1)] - outline[row == 0 ? 0 : row - 1];
    for (Index column = 0; column < ring; ++column) {
      const float turn = static_cast<float>(column) / static_cast<float>(segments);
      const float angle = column + 1 == ring ? 0 : turn * glm::two_pi<float>();
      const vec3 outwards(std::sin(angle), 0, std::cos(angle));
      shape.positions.push_back(outwards * outline[row].x + kUp * outline[row].y);
      shape.normals.push_back(normalize_or(outwards * along.y - kUp * along.x, kUp));
      shape.uvs.emplace_back(turn, 1 - static_cast<float>(row) / static_cast<float>(outline.size() - 1));
      if (row == 0 || column == 0) continue;
      const Index here = row * ring + column;
      // A ring of no radius would give faces of no area.
      if (outline[row - 1].x > 0) shape.faces.push_back({here - ring - 1, here - ring, here});
      if (outline[row].x > 0) shape.faces.push_back({here - ring - 1, here, here - 1});
    }
  }
  return shape;
}

Primitive capsule_shape(float radius, float length) {
  return tapered_capsule_shape(radius, radius, 2 * std::max(0.0F, length / 2 - radius));
}

Primitive tapered_capsule_shape(float bottom_radius, float top_radius, float shaft) {
  constexpr int kStepsPerCap = kRoundSegments / 4;
  std::vector<vec2> outline;
  for (int step = -kStepsPerCap; step <= kStepsPerCap; ++step) {
    const float angle = glm::half_pi<float>() * static_cast<float>(step) / kStepsPerCap;
    const vec2 direction(std::abs(step) == kStepsPerCap ? 0 : std::cos(angle), std::sin(angle));
    if (step <= 0) outline.push_back(direction * bottom_radius - vec2(0, shaft / 2));
    if (step > 0 || (step == 0 && shaft > 0)) outline.push_back(direction * top_radius + vec2(0, shaft / 2));
  }
  return revolved_shape(outline, kRoundSegments);
}

Primitive cylinder_shape(float bottom_radius, float top_radius, float height) {
  const float half = height / 2;
  return revolved_shape(std::array{vec2(0, -half), vec2(bottom_radius, -half), vec2(top_radius, half), vec2(0, half)},
                        kRoundSegments);
}

}  // namespace paddock
