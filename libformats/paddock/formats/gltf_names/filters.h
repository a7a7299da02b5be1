#pragma once

#include "paddock/scene/scene.h"

namespace paddock::gltf {

/// A sampler's numbers for each MinFilter.
constexpr std::array<int, kMinFilterNames.size()> kGlMinFilters{0, 9728, 9729, 9984, 9985, 9986, 9987};

/// Blender has one filter for both, and keeps the nearest only if both say so.
constexpr MinFilter usual_min_filter(bool nearest) {
  return nearest ? MinFilter::nearest_mipmap_linear : MinFilter::linear_mipmap_linear;
}

}  // namespace paddock::gltf
