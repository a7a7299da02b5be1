#pragma once

#include "model/scene.h"

namespace paddock {

/// Multiplies every length in the scene by `factor`, which is positive.
void scale_scene(Scene& scene, float factor);

}  // namespace paddock
