#pragma once

#include <array>

#include "paddock/scene/scene.h"

namespace paddock {

/// A section of a pack that the runtime passes over. See docs/formats/pack.md.
constexpr const char* kPbrSection = "FNSH";

struct PbrRecord {
  struct Map {
    std::uint32_t image, wrap_u, wrap_v, uv_set;
  };
  std::uint32_t material;
  float metallic, roughness, normal_scale, occlusion_strength, emission_strength;
  std::array<Map, kMapKinds> maps;
};

}  // namespace paddock
