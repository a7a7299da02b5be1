#pragma once

#include "paddock/formats/gltf/gltf_file.h"

namespace paddock::gltf {

/// Its camera, light and rigid body, if it has them.
void attach_to_node(const GltfFile& file, Index file_node, Index scene_node, Scene& scene);
}  // namespace paddock::gltf
