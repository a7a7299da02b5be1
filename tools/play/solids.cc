#include "play/solids.h"

#include <glm/ext/matrix_transform.hpp>

namespace paddock::play {

void add_solid(Triangles& triangles, const Primitive& shape, const glm::mat4& placement, Rgba color) {
  for (const Face& face : shape.faces) {
    Triangle corners;
    for (int i = 0; i < 3; ++i) corners[i] = placement * vec4(shape.positions[face[i]], 1);
    for (const vec3 corner : corners)
      triangles.push_back({corner, {}, shaded(packed(color), sunlight(normalize_or(area_normal(corners), kUp)))});
  }
}

void add_glow(Triangles& triangles, vec3 centre, vec3 across, vec3 along, raster::Color color) {
  constexpr int kSectors = 12;
  const auto at = [&](int sector, float share) {
    const float angle = glm::two_pi<float>() * static_cast<float>(sector % kSectors) / kSectors;
    return raster::Vertex{centre + share * (across * std::cos(angle) + along * std::sin(angle)),
                          {},
                          share < 1 ? color : color & 0xFFFFFF};
  };
  // A solid disc, and a ring round it that fades out.
  for (int i = 0; i < kSectors; ++i) {
    triangles.insert(triangles.end(), {at(i, 0), at(i, 0.6F), at(i + 1, 0.6F), at(i, 0.6F), at(i, 1), at(i + 1, 1),
                                       at(i, 0.6F), at(i + 1, 1), at(i + 1, 0.6F)});
  }
}

glm::mat4 matrix_of(const Pose& pose) {
  return glm::mat4x3(glm::cross(pose.up, pose.forward), pose.up, pose.forward, pose.position);
}
glm::mat4 moved_by(vec3 offset) { return glm::translate(glm::mat4(1), offset); }

View view_from(const Pose& camera, float vertical_fov, float aspect, float near_plane) {
  return {raster::perspective(vertical_fov, aspect, near_plane) * glm::lookAt(vec3(0), camera.forward, camera.up) *
              moved_by(-camera.position),
          camera.position};
}

}  // namespace paddock::play
