// What a paddock::api::Scene holds, as plain data. See docs/library.md.
//
// Space is right-handed with +Y up. A front face is counter-clockwise, and clockwise under a transform that mirrors.
// The top of an image is at v = 0. Every index is in range or kNone, and every number is finite.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace paddock::api {

using Index = std::uint32_t;
constexpr Index kNone = UINT32_MAX;

using Vec2 = std::array<float, 2>;
using Vec3 = std::array<float, 3>;
using Vec4 = std::array<float, 4>;
/// By columns, so the translation is in 12, 13 and 14.
using Matrix = std::array<double, 16>;
/// sRGB, with straight alpha.
using Rgba = std::array<std::uint8_t, 4>;
/// Names and values, as the game gave them.
using Attributes = std::vector<std::pair<std::string, std::string>>;

enum class Collision : std::uint8_t { none, ground, wall, ceiling };

/// Faces of one primitive of a node that are of one kind. Two nodes with one mesh may differ in this.
struct FaceGroup {
  Index primitive = 0;
  std::vector<Index> faces;
  bool drawn = true;
  Collision collision = Collision::none;
  std::string material_class;
  std::string role;  ///< "none", "gate", "trigger", "marker" or "template".
};

struct Node {
  std::string name;
  Index parent = kNone;  ///< Always an earlier node.
  Vec3 translation{};
  Vec4 rotation{};  ///< A quaternion: x, y, z, w.
  Vec3 scale{};
  Matrix world{};
  Index mesh = kNone;
  std::vector<FaceGroup> groups;  ///< Each face of its mesh is in exactly one.
  bool starts_hidden = false;     ///< It and all below it are unseen until an animation shows them.
  std::string billboard;          ///< "none", "upright", "facing", "parallel" or "rolled".
  Attributes attributes;
  std::string extras;  ///< The custom properties that it had in a glTF, as a JSON object; or empty.
};

/// The bones of its mesh that a vertex follows. The weights add up to 1.
struct Influence {
  std::array<std::uint16_t, 4> bones{};
  Vec4 weights{};
};

/// What is added to each vertex at a weight of 1. Only `positions` is never empty.
struct Morph {
  std::vector<Vec3> positions, normals;
  std::vector<Vec2> uvs;
};

/// Faces of one material, as a still shows them. Each array of the vertices is empty or as long as `positions`.
struct Primitive {
  Index material = 0;
  std::vector<std::array<Index, 3>> faces;
  std::vector<Vec3> positions, normals;
  std::vector<Vec2> uvs, second_uvs;
  std::vector<Rgba> colors;
  std::vector<Influence> influences;
  std::vector<Morph> morphs;
  /// What the morphs and then the bones act on. Empty where that is the still itself.
  std::vector<Vec3> bind_positions, bind_normals;
  std::vector<Vec4> tangents;
};

struct Bone {
  Index node = 0;
  Matrix inverse_bind{};
};

struct Mesh {
  std::string name;
  std::vector<Primitive> primitives;
  std::vector<Bone> bones;
  std::vector<float> weights;  ///< Of its morphs, in a still.
  std::string extras;          ///< As a node's. `targetNames` names its morphs.
};

struct Image {
  std::string name;
  std::uint32_t width = 0, height = 0;
  std::vector<Rgba> texels;  ///< The top row first.
};

enum class AlphaMode : std::uint8_t { opaque, mask, blend };
enum class Wrap : std::uint8_t { repeat, mirror, clamp };

struct Texture {
  Index image = kNone;
  Wrap wrap_u = Wrap::repeat, wrap_v = Wrap::repeat;
  bool uses_second_uvs = false;
};

/// As glTF's.
struct Material {
  std::string name;
  Vec4 color{};  ///< Linear. Alpha is the opacity.
  Vec3 emissive{};
  AlphaMode alpha_mode = AlphaMode::opaque;
  float alpha_cutoff = 0;
  bool additive = false, double_sided = false, unlit = false;

  std::string texture_name;      ///< As the game names it, even if its image has not been loaded. Empty for none.
  bool texture_missing = false;  ///< Its image is then a placeholder.
  Texture texture;
  bool nearest = false;
  std::vector<Index> frames;  ///< The images that an animation may show in place of the texture's, which is frame 0.
  /// Only a texture that moves has a transform. It scales, turns and then moves the coordinates.
  Vec2 uv_scale{}, uv_offset{};
  float uv_rotation = 0;

  float metallic = 0, roughness = 1, normal_scale = 1, occlusion_strength = 1, emission_strength = 1;
  Texture metal_and_roughness_map, normal_map, occlusion_map, emission_map;
  Attributes attributes;  ///< Such as `surface` and `sound`.
  std::string extras;     ///< As a node's.
};

/// The first four are of a node, `weight` is of a mesh, and the others are of a material.
enum class Property : std::uint8_t {
  translation,
  rotation,
  scale,
  visibility,
  weight,
  uv_offset,
  uv_scale,
  uv_rotation,
  color,
  frame
};

struct Channel {
  Index target = 0;
  Property property = Property::translation;
  Index morph = 0;           ///< Which of a mesh's weights.
  bool step = false;         ///< Otherwise it is linear between its keys.
  std::vector<float> times;  ///< Seconds, strictly rising.
  std::vector<Vec4> values;  ///< As many components count as the property has.
};

struct Animation {
  std::string name;
  bool loops = true;
  bool is_clip = false;  ///< One of several to choose from. The others all play together, all the time.
  std::vector<Channel> channels;
};

/// In world space. Both directions have unit length.
struct Pose {
  Vec3 position{}, forward{}, up{};
};

/// A line along which one can grind, in world space.
struct Rail {
  std::string name;
  std::vector<Vec3> points;
  bool closed = false;  ///< Its last point leads back to its first.
};

struct Marker {
  std::string name;
  std::string kind;  ///< Such as "item_box", "coin" or "dummy".
  Pose pose;
  Attributes attributes;
};

/// A gate, and the stretch of road that follows it.
struct Gate {
  std::string name;
  std::string tag;  ///< The game's own word for what happens here.
  std::vector<std::array<Vec3, 3>> triangles;
  Vec3 direction{};         ///< In which it is driven through.
  std::vector<Pose> line;   ///< The centre line, which is never empty.
  std::vector<Index> next;  ///< More than one at a branch. The first is the main line.
  bool warps = false;       ///< A racer is carried to the next gate.
};

struct Course {
  std::vector<Gate> gates;  ///< The first is the start.
  Index finish = 0;
  std::optional<int> laps;
  std::vector<Pose> grid;  ///< Pole position first.
  bool route_guessed = false;
};

/// Faces +Z and stands on y = 0.
struct Kart {
  float half_width = 0, half_length = 0;
  Attributes parameters;
};

}  // namespace paddock::api
