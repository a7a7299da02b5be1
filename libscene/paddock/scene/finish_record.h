#pragma once

#include <algorithm>
#include <array>

#include "paddock/scene/scene.h"

namespace paddock {

/// Sections of a pack that the runtime passes over. See docs/formats/pack.md.
constexpr const char* kFinishSection = "FNSH";
constexpr const char* kSecondUvSection = "TEX2";

struct FinishRecord {
  struct Map {
    std::uint32_t image, wrap_u, wrap_v, uv_set;
  };
  std::uint32_t material;
  float metallic, roughness, normal_scale, occlusion_strength, emission_strength;
  std::array<Map, kMapKinds> maps;
};

/// Whether its primitives have their second set of texture coordinates in a pack.
inline bool uses_second_uvs(const Material& material) {
  return material.finish && std::ranges::any_of(material.finish->maps, &MaterialMap::uses_second_uvs);
}

}  // namespace paddock
