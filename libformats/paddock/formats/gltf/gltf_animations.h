#pragma once

#include <map>
#include <set>

#include "paddock/formats/gltf/gltf_file.h"

namespace paddock::gltf {

/// What in the scene stands for each of the file's nodes and materials.
struct Counterparts {
  std::multimap<Index, Index> nodes;   ///< That has its transform.
  std::multimap<Index, Index> meshes;  ///< By the file's node.
  std::multimap<Index, Index> materials;
};

/// The file's materials whose base texture an animation moves.
std::set<Index> materials_with_moving_textures(const GltfFile& file);

void add_animations(GltfFile& file, const Counterparts& counterparts, Scene& scene);

}  // namespace paddock::gltf
