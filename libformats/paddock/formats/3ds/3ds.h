#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "paddock/error.h"
#include "paddock/import/format.h"

/// The structures of a 3DS file, with Z up and names as stored. See docs/formats/3ds.md.
namespace paddock::tds {

extern const Format kFormat;

constexpr std::uint16_t kNoParent = 0xFFFF;
constexpr std::string_view kDummyName = "$$$DUMMY";

struct Map {
  std::string file;
  float strength = 1;
  std::uint16_t flags = 0;
  vec2 repeats{1};
  vec2 offset{0};
  float angle = 0;  ///< Degrees.

  bool in_use() const { return !file.empty() && strength > 0; }
};

struct StoredMaterial {
  std::string name;
  vec3 diffuse{0.8F};
  float transparency = 0;
  float self_illumination = 0;
  bool two_sided = false;
  bool additive = false;
  Map diffuse_map, opacity_map;
  bool has_other_maps = false;
};

struct StoredFace {
  std::array<std::uint16_t, 3> corners;
  std::uint16_t flags;
};

struct StoredMesh {
  std::string name;
  bool hidden = false;
  std::vector<vec3> points;  ///< In world space.
  std::vector<vec2> uvs;
  glm::mat4x3 matrix{1};
  std::vector<StoredFace> faces;
  std::vector<std::pair<std::string, std::vector<std::uint16_t>>> faces_by_material;
  std::vector<std::uint32_t> smoothing;
};

struct StoredCamera {
  std::string name;
  vec3 position{0}, target{0};
  float roll = 0;
  float lens = 0;
};

struct StoredLight {
  std::string name;
  vec3 position{0};
  vec3 color{1};
  float multiplier = 1;
  bool off = false;
  std::optional<vec3> target;  ///< Of a spot light.
  float hotspot = 0, falloff = 0;
};

struct Key {
  std::int32_t frame = 0;
  vec3 value{0};    ///< For a rotation, the axis.
  float angle = 0;  ///< A further clockwise turn, in radians.
  float tension = 0, continuity = 0, bias = 0;
};
using Track = std::vector<Key>;

enum class NodeKind : std::uint16_t { ambient = 0xB001, mesh, camera, camera_target, light, spot_target, spot };

struct StoredNode {
  NodeKind kind = NodeKind::mesh;
  std::uint16_t id = 0;
  std::uint16_t parent = kNoParent;
  std::string name, instance;
  bool hidden = false;
  vec3 pivot{0};
  Track position, rotation, scale, roll;
  bool has_other_motion = false;  ///< Morphing, hiding, or a changing lens or light.
};

struct Document {
  float master_scale = 1;
  std::vector<StoredMaterial> materials;
  std::vector<StoredMesh> meshes;
  std::vector<StoredCamera> cameras;
  std::vector<StoredLight> lights;
  std::vector<StoredNode> nodes;
  Warnings warnings;
  std::optional<Error> loss;  ///< The first sign that the file once held more than could be read.
};

Document read(ByteView bytes, std::string_view file);
/// Writes materials, meshes and mesh nodes.
Bytes write(const Document& document);

}  // namespace paddock::tds
