#pragma once

#include "paddock/scene/scene.h"

namespace paddock {

/// Throws Error unless the scene is valid: indices in range, parents first, finite numbers, unit normals and rotations,
/// no empty mesh, UTF-8 names, and a size within the limits. Everything after import relies on this.
void validate(const Scene& scene);

}  // namespace paddock
