#pragma once

#include "paddock/scene/verdict.h"

/// `.1s` files from which new scenes start.
namespace paddock::kartrider {

/// With no faces and no course, but with a minimap's frame and a range of sight that suit `level`, which has a course.
Bytes blank_track(const ClassifiedScene& level);
Bytes blank_sky();
/// Blue overhead, and at the horizon the colour of the fog. It needs no texture.
Bytes plain_sky(const std::optional<Fog>& fog);

}  // namespace paddock::kartrider
