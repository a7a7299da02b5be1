#pragma once

#include <map>

#include "paddock/formats/gltf/gltf_file.h"

namespace paddock::gltf {

/// The scene's nodes that stand for each of the file's.
using NodePlaces = std::multimap<Index, Index>;

/// Its camera, light and rigid body, if it has them.
void attach_to_node(const GltfFile& file, Index file_node, Index scene_node, Scene& scene);
void add_animations(GltfFile& file, const NodePlaces& places, Scene& scene);

}  // namespace paddock::gltf
