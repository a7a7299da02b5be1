#pragma once

#include "paddock/compare/difference.h"
#include "paddock/compare/timeline.h"

namespace paddock {

/// Half a step of a byte, and a little for floats.
constexpr float kByteRounding = 0.6F / 255;

constexpr const char* kAnimatedDifferently = "is animated differently";

/// As it is displayed: sRGB, from 0 to 1.
vec3 displayed(vec3 linear);

/// Whether no byte of them would differ. An opacity counts only where it has an effect.
bool material_colors_alike(const Material& a, const Material& b);

/// How they look and move, and their pictures; not their names, nor what they say of the surface.
void compare_appearances(const Timeline& before, Index first, const Timeline& after, Index second,
                         Differences& differences);

/// What they say of the surface.
void compare_surfaces(const Material& before, const Material& after, Differences& differences);

}  // namespace paddock
