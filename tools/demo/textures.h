#pragma once

#include <string_view>

#include "paddock/base/math.h"
#include "paddock/scene/image.h"

namespace paddock::demo {

/// A fixed scatter of values from 0 to 1.
float scatter(int x, int y, int seed);
/// Smooth noise from 0 to 1 that repeats every `period` units.
float noise(vec2 point, int period, int seed);

/// These tile, and the road-like ones run along v.
Pixels ground_texture(Rgba base, int seed, std::uint32_t side = 128);
Pixels asphalt_texture();
Pixels stripes_texture(Rgba first, Rgba second);
Pixels planks_texture();
Pixels chequer_texture();
Pixels fence_texture();
/// Chevrons that point to the top, as a pad does.
Pixels arrows_texture(Rgba colour);
/// From the zenith at the top to below the horizon.
Pixels sky_texture();
Pixels face_texture(bool blinks);
Pixels halo_texture();
/// Knows only the letters that the demo needs.
Pixels sign_texture(std::string_view text, Rgba paper, Rgba ink);

}  // namespace paddock::demo
