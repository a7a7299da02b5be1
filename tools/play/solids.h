#pragma once

#include "paddock/render/draw_list.h"
#include "paddock/scene/scene.h"

namespace paddock::play {

using Triangles = std::vector<raster::Vertex>;

/// Adds a shape in one colour, lit by the sun.
void add_solid(Triangles& triangles, const Primitive& shape, const glm::mat4& placement, Rgba color);
/// Adds an ellipse whose colour fades out towards its rim.
void add_glow(Triangles& triangles, vec3 centre, vec3 across, vec3 along, raster::Color color);

glm::mat4 matrix_of(const Pose& pose);
glm::mat4 moved_by(vec3 offset);
View view_from(const Pose& camera, float vertical_fov, float aspect, float near_plane);

}  // namespace paddock::play
