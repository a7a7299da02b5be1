#pragma once

#include "paddock/scene/scene.h"

namespace paddock {

/// Multiplies every length in the scene by `factor`, which is positive.
void scale_scene(Scene& scene, float factor);

}  // namespace paddock
