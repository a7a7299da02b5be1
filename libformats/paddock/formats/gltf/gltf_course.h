#pragma once

#include "paddock/formats/gltf/gltf_colliders.h"
#include "paddock/formats/gltf/gltf_objects.h"
#include "paddock/formats/gltf/gltf_surfaces.h"

namespace paddock::gltf {

/// The course that gates, route points and grid places make, where they now stand. Nothing if there are none.
std::optional<Course> read_course(std::span<const Object> objects, Surfaces& surfaces, Colliders& colliders,
                                  Warnings& warnings);

}  // namespace paddock::gltf
