#pragma once

#include <vector>

#include "paddock.h"
#include "paddock/base/math.h"

namespace paddock {

/// A matrix to world space for each node of a scene.
using Posture = std::vector<glm::mat4>;

Posture stored_posture(const pdk_scene* scene);
/// With all of its animations playing.
Posture posture_at(const pdk_scene* scene, double seconds);

}  // namespace paddock
