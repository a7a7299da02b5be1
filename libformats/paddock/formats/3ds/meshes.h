#pragma once

#include "paddock/formats/3ds/materials.h"

namespace paddock::tds {

struct PlacedMesh {
  const StoredMesh* stored;
  dmat4 matrix;  ///< Moves its points, and turns them to the Scene's axes.
};

/// Adds the meshes to the importer's scene, with a primitive for each material, and returns their indices: kNoIndex for
/// one with no usable face. Normals follow the smoothing groups; a part that is all flat has none.
std::vector<Index> build_meshes(std::span<const PlacedMesh> placed, Materials& materials, Importer& importer);

}  // namespace paddock::tds
