#pragma once

#include "paddock/compare/objects.h"
#include "paddock/formats/one_s/one_s.h"

namespace paddock::kartrider {

struct ToonMeshForm {
  dmat4 matrix{1};  ///< From the faces' frame to the mesh's, in the Scene's axes.
  bool reverses = false, flips_v = false;
  const one_s::ToonMesh* model = nullptr;  ///< Whose faces say how these are outlined.
};

/// The game draws the outline where neighbours face different ways, so points in one place are welded, and each face
/// names its true neighbours. Throws Error, naming `object`, if the indices do not fit in 16 bits.
one_s::ToonMesh make_toon_mesh(std::span<const ObjectFace> faces, const ToonMeshForm& form, const std::string& object);

}  // namespace paddock::kartrider
