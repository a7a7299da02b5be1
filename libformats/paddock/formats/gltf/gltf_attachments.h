#pragma once

#include "paddock/formats/gltf/gltf_objects.h"

namespace paddock::gltf {

/// Its camera, light and rigid body, if it has them.
void attach_to_node(const GltfFile& file, const Object& object, Index scene_node, Scene& scene);
}  // namespace paddock::gltf
