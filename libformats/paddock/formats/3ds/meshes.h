#pragma once

#include "paddock/formats/3ds/materials.h"

namespace paddock::tds {

/// A primitive for each material, with the points moved by `matrix`, which also turns them to the Scene's axes. Normals
/// follow the smoothing groups; a part that is all flat has none. The result has no primitives if no face is usable.
Mesh build_mesh(const StoredMesh& stored, const dmat4& matrix, Materials& materials, Importer& importer);

}  // namespace paddock::tds
