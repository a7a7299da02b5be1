#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include <algorithm>
#include "paddock/base/attributes.h"
#include "paddock/base/math.h"
#include "paddock/base/warnings.h"
#include "paddock/scene/course.h"
#include "paddock/scene/face_kind.h"
#include "paddock/scene/game_facts.h"
#include "paddock/scene/image.h"
#include "paddock/scene/menu_entry.h"
#include "paddock/scene/provenance.h"
#include "paddock/scene/rail.h"

/// The one model that every format is read into. Right-handed, +Y up, counter-clockwise fronts (reversed under a
/// mirroring transform, as in glTF), v = 0 at the top of an image, UTF-8 names. validate() states the invariants.
namespace paddock {

enum class AlphaMode : std::uint8_t { opaque, mask, blend };
enum class Wrap : std::uint8_t { repeat, mirror, clamp };

/// How a texture is sampled where it is shrunk, by OpenGL's names. The usual way goes with `nearest`, and blends
/// mipmaps.
enum class MinFilter : std::uint8_t {
  usual,
  nearest,
  linear,
  nearest_mipmap_nearest,
  linear_mipmap_nearest,
  nearest_mipmap_linear,
  linear_mipmap_linear
};
constexpr std::array<std::string_view, 7> kMinFilterNames{"usual",
                                                          "nearest",
                                                          "linear",
                                                          "nearest_mipmap_nearest",
                                                          "linear_mipmap_nearest",
                                                          "nearest_mipmap_linear",
                                                          "linear_mipmap_linear"};

/// Another program's custom properties, as the text of a JSON object, or empty. Paddock only passes them on.
using Extras = std::string;

enum class MapKind : std::uint8_t { metal_and_roughness, normal, occlusion, emission };
constexpr std::size_t kMapKinds = 4;

struct MaterialMap {
  ImagePtr image;  ///< Null for none.
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;
  bool uses_second_uvs = false;
  bool nearest = false;
  MinFilter min_filter = MinFilter::usual;
  bool operator==(const MaterialMap&) const = default;
};

/// What a material from a modelling program has beyond a colour and a texture.
struct PbrParameters {
  float metallic = 0;
  float roughness = 1;
  float normal_scale = 1;
  float occlusion_strength = 1;
  float emission_strength = 1;
  std::array<MaterialMap, kMapKinds> maps;
  bool operator==(const PbrParameters&) const = default;
};

/// Scales texture coordinates, turns them and then moves them, as KHR_texture_transform does.
struct UvTransform {
  vec2 offset{0};
  vec2 scale{1};
  float rotation = 0;

  bool operator==(const UvTransform&) const = default;
};

struct Material {
  std::string name;
  std::optional<std::int32_t> id;
  bool absent = false;  ///< Stands in for faces to which the source gave no material.

  vec4 color{1};  ///< Linear; alpha is the opacity.
  vec3 emissive{0};
  AlphaMode alpha_mode = AlphaMode::opaque;
  float alpha_cutoff = 0.5F;  ///< Above 1, nothing is drawn.
  bool additive = false;
  bool double_sided = false;
  bool unlit = false;

  std::string texture;  ///< As the game names it; empty for none.
  std::optional<std::int32_t> texture_id;
  bool texture_missing = false;     ///< Then `image` is a placeholder.
  bool texture_unreadable = false;  ///< It is missing though a file was found for it.
  bool texture_optional = false;    ///< The game's own files may lack it, as they do for advertising.
  ImagePtr image;                   ///< Null without a texture, and in a run that needs no pictures.
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;
  bool nearest = false;

  Attributes attributes;             ///< What the source says of the surface, such as `surface` and `sound`.
  std::optional<PbrParameters> pbr;  ///< Without one it is matt, and its texture colours its emission too.
  UvTransform uv;                    ///< Only a texture that moves has one; any other is applied to the vertices.
  std::vector<ImagePtr> frames;      ///< What an animation may show in place of `image`, which is frame 0.
  Statement statement;
  MinFilter min_filter = MinFilter::usual;
  Extras extras;

  bool operator==(const Material&) const = default;
};

/// What glTF gives to faces that have no material.
inline Material default_gltf_material() { return {.absent = true, .pbr = PbrParameters{.metallic = 1}}; }

/// Blender 5 cannot import a file in which the colour of such a material is animated. An export for editing leaves that
/// animation out, and any other writes the material as a cut-out that cuts nothing.
inline bool breaks_blender_if_tinted(const Material& material) {
  return material.unlit && material.alpha_mode == AlphaMode::opaque;
}

using Face = std::array<std::uint32_t, 3>;

/// The bones of its mesh that a vertex follows. The weights add up to 1.
struct Influence {
  std::array<std::uint16_t, 4> bones{};
  vec4 weights{1, 0, 0, 0};
};

/// What is added to each vertex at a weight of 1. Only `positions` is never empty.
struct Morph {
  std::vector<vec3> positions;
  std::vector<vec3> normals;
  std::vector<vec2> uvs;
};

/// Faces of one material, as a still shows them. Each attribute array is empty or as long as `positions`.
struct Primitive {
  Index material = 0;
  bool hidden = false;
  std::vector<vec3> positions;
  std::vector<vec3> normals;
  std::vector<vec2> uvs;
  std::vector<Rgba> colors;
  std::vector<Face> faces;
  std::vector<vec2> second_uvs;

  std::vector<Influence> influences;  ///< If its mesh has bones.
  std::vector<Morph> morphs;          ///< One for each of its mesh's weights.
  /// What the morphs and then the bones act on. Empty where that is the still itself.
  std::vector<vec3> bind_positions, bind_normals;
  std::vector<vec4> tangents;  ///< For a normal map, in the bind pose. `w` is 1 or -1, the side of the bitangent.
};

struct Bone {
  Index node = 0;
  dmat4 inverse_bind{1};

  bool operator==(const Bone&) const = default;
};

struct Mesh {
  std::string name;
  std::vector<Primitive> primitives;
  std::vector<Bone> bones;     ///< They alone place it, so its node has neither a parent nor a transform.
  std::vector<float> weights;  ///< Of its morphs, in a still.
  Extras extras;               ///< With the names of its morphs, as `targetNames`.

  bool deforms() const { return !bones.empty() || !weights.empty(); }
};

/// Scale, then rotate, then translate.
struct Transform {
  vec3 translation{0};
  quat rotation{1, 0, 0, 0};
  vec3 scale{1};

  bool operator==(const Transform&) const = default;
};

/// How a node turns its +Z to the viewer: about its own Y; to the eye; square to the screen; or square to the screen,
/// but rolled as it was.
enum class Billboard : std::uint8_t { none, upright, facing, parallel, rolled };
constexpr std::array<std::string_view, 5> kBillboardNames{"none", "upright", "facing", "parallel", "rolled"};

struct Node {
  std::string name;
  Index parent = kNoIndex;  ///< Always an earlier node.
  Transform transform;
  Index mesh = kNoIndex;
  // What the source states of this node's own faces. Rules have the last word.
  bool hidden = false;
  bool solid = false;
  Role role = Role::none;
  Attributes attributes;

  bool dormant = false;  ///< It and all below it are unseen until an animation shows them. Collision is not affected.
  Billboard billboard = Billboard::none;
  std::string file;  ///< In a merged scene, the name of the file that it came from.
  Extras extras;
};

// clang-format off
enum class ChannelPath : std::uint8_t {
  translation, rotation, scale, visibility,       // Of a node.
  weight,                                         // Of a mesh.
  uv_offset, uv_scale, uv_rotation, color, frame  // Of a material.
};
// clang-format on

/// A point of a cubic Hermite curve. The slopes are per second.
struct SplineKey {
  float time = 0;
  vec4 slope_in{0}, value{0}, slope_out{0};
};

struct Channel {
  Index target = 0;
  ChannelPath path = ChannelPath::translation;
  bool step = false;
  std::vector<float> times;  ///< Seconds, strictly rising.
  std::vector<vec4> values;  ///< As many components count as the path has. A rotation is x, y, z, w.
  Index morph = 0;           ///< Which of a mesh's weights.
  /// The curve of which the keys are samples, if the source had one. It is only for writing that again.
  std::vector<SplineKey> spline;

  bool is_transform() const { return path <= ChannelPath::scale; }
  bool is_of_node() const { return path <= ChannelPath::visibility; }
  bool is_of_material() const { return path > ChannelPath::weight; }
};

struct Animation {
  std::string name;
  bool loops = true;
  std::vector<Channel> channels;
  bool is_clip = false;  ///< One of several to choose from. The others all play together, all the time.
  Extras extras;
};

/// Looks along its node's -Z.
struct Camera {
  Index node = 0;
  float vertical_fov = 0.8F;  ///< Radians.
  float near_plane = 0.1F;
  float far_plane = 0;  ///< 0 for none.
  float aspect = 0;     ///< Width over height; 0 for the window's.
};

/// A spot light shines along its node's -Z.
struct Light {
  Index node = 0;
  vec3 color{1};         ///< Linear.
  float intensity = 1;   ///< Candelas.
  float inner_cone = 0;  ///< Radians from the axis.
  float outer_cone = 0;  ///< 0 for a point light.
  float range = 0;       ///< 0 for no end.
};

enum class BodyShape : std::uint8_t { box, sphere };

/// A rigid body, centred on its node.
struct Body {
  Index node = 0;
  BodyShape shape = BodyShape::box;
  vec3 size{1};  ///< Whole edges, or the diameter.
  float mass = 1;
};

enum class JointKind : std::uint8_t { hinge, ball };

/// In world space, in the scene's own pose.
struct Joint {
  std::string name;
  JointKind kind = JointKind::ball;
  Index node1 = 0;
  Index node2 = 0;
  vec3 anchor{0};
  vec3 axis{1, 0, 0};
  /// Degrees that `node1` may turn relative to `node2`, right-handed about the axis.
  std::optional<float> low_limit, high_limit;
};

struct TimedPose {
  double seconds = 0;
  Pose pose;
};

/// A point of interest in world space.
struct Marker {
  std::string name;
  std::string kind;  ///< "dummy", "item_box", "coin", "start", "waypoint", ...
  Pose pose;
  Attributes attributes;
  bool from_rules = false;  ///< Made from faces that rules gave a role, so other rules would make others.
  Extras extras;
};

struct Fog {
  vec3 color{1};  ///< sRGB, as in the game.
  int mode = 0;   ///< Direct3D's: 1 exponential, 2 its square, 3 linear; 0 where the game does not say.
  float start = 0;
  float end = 0;
  float density = 0;
};

/// A world point lies at pixel `size / 2 + ((x, z) - centre) * scale`.
struct Minimap {
  vec2 centre{0};
  float scale = 1;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  ImagePtr image;
};

/// Faces +Z and stands on y = 0.
struct Kart {
  float half_width = 0;
  float half_length = 0;
  Attributes parameters;
};

enum class SceneKind : std::uint8_t { model, track, sky, vehicle, character, ragdoll };

constexpr std::array<std::string_view, 6> kSceneKindNames{"model", "track", "sky", "vehicle", "character", "ragdoll"};

inline std::optional<SceneKind> kind_named(std::string_view name) {
  const auto* const found = std::ranges::find(kSceneKindNames, name);
  return found == kSceneKindNames.end() ? std::nullopt
                                        : std::optional(static_cast<SceneKind>(found - kSceneKindNames.begin()));
}

/// The built-in rules for a source that says nothing of what is solid. They make nothing solid.
constexpr std::string_view kModelRules = "model";

struct Scene {
  std::string id;
  SceneKind kind = SceneKind::model;
  std::string format;    ///< What it was read from.
  std::string rule_set;  ///< The built-in rules that suit it.
  std::string sky;       ///< The id of its sky's scene, if any.
  std::string file;      ///< The name of the file that it came from.
  dmat4 to_source{1};    ///< Back to the game's own axes and units.
  float unit = 1;        ///< The scale that has been applied to the source's lengths.

  std::vector<Node> nodes;
  std::vector<Mesh> meshes;
  std::vector<Material> materials;
  std::vector<Animation> animations;
  std::vector<Camera> cameras;
  std::vector<Light> lights;
  std::vector<Body> bodies;
  std::vector<Joint> joints;
  std::vector<Marker> markers;
  std::vector<Rail> rails;
  std::optional<Course> course;
  std::optional<Fog> fog;
  std::optional<Minimap> minimap;
  std::optional<Kart> kart;
  Attributes attributes;
  Warnings warnings;
  Provenance provenance;
  GameFacts facts;
  MenuEntry menu;
  Extras extras;
  Extras credits;  ///< The `copyright` and the `extras` of a glTF's `asset`.

  // Of a scene that has been through glTF:
  std::string game;                   ///< The built-in rules of the game that it came from.
  std::string classified_by;          ///< The rules by which its materials got their statements.
  std::optional<double> slope_limit;  ///< Theirs, in degrees.
};

/// The built-in rules of the game that a scene came from, even by way of glTF.
inline const std::string& game_of(const Scene& scene) { return scene.game.empty() ? scene.rule_set : scene.game; }

/// In the scene's units. A scene of no known game is taken to be in metres.
inline float metre_of(const Scene& scene) { return scene.facts.metre > 0 ? scene.facts.metre * scene.unit : 1; }

/// Appends `item` and returns its place.
template <class T>
Index append(std::vector<T>& items, T item) {
  items.push_back(std::move(item));
  return static_cast<Index>(items.size() - 1);
}

}  // namespace paddock
