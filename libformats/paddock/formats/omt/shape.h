#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "paddock/base/bytes.h"
#include "paddock/base/math.h"

/// Shapes and materials as stored: left-handed, with colours as displayed.
namespace paddock::omt {

enum LightMode : std::uint16_t { kUnlit = 0, kVertexColours = 1, kLit = 2 };

struct StoredMaterial {
  std::uint16_t version = 1;
  std::uint16_t light_mode = kUnlit;
  vec4 diffuse{0.8F, 0.8F, 0.8F, 1};  ///< With the opacity.
  vec3 emission{0};
  vec3 ambient{0};
  bool smooth = true;
  bool blended = false;
  bool additive = false;
  bool no_collision = false;
  bool clamped = false;
  bool texture_replaces_colour = false;
  std::optional<std::int32_t> canvas;
};

struct Corner {
  std::uint32_t vertex = 0, normal = 0, color = 0;
  vec2 uv{0};
};

struct Polygon {
  std::vector<Corner> corners;
  std::optional<std::int32_t> material;
  bool two_sided = false;
  bool hidden = false;
};

struct Shape {
  std::uint32_t version = 2;
  std::vector<vec3> vertices;
  std::vector<Polygon> polygons;
  std::vector<vec3> normals;
  std::vector<vec4> colors;
  bool has_extra_passes = false;
};

/// Its lists stand in for those of a shape.
struct MorphFrame {
  float seconds = 0;  ///< Until the next.
  std::vector<vec3> vertices, normals;
  bool has_colors = false;
};
using MorphSequence = std::vector<MorphFrame>;

std::vector<MorphSequence> read_morph(ByteView bytes, std::string_view label);
StoredMaterial read_material(ByteView bytes, std::string_view label);
Shape read_shape(ByteView bytes, std::string_view label);

}  // namespace paddock::omt
