#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "paddock/base/math.h"
#include "paddock/io/xml.h"
#include "paddock/scene/image.h"

/// The structures of a `.1s` file, in the game's own axes. See docs/formats/1s.md.
namespace paddock::one_s {

// The game's own class names, in groups that share a base.
// clang-format off
enum class Class : std::uint8_t {
  Relement, ReTriList, ReTriStrip, ReToonRigid, ReToonSkinned, ReBillboard, ReCamera, ReKart, ReCharacter, RePet2,
  AlphaProperty, BackFaceProperty, FogProperty, MtlProperty, TexProperty, ToonProperty, WireProperty, ZBufProperty,
  PRSTontroller, VisTontroller, FloatTontroller, IntTontroller, ColorTontroller, MorphTontroller, PathTontroller,
  TrackObject, ToDummy, ToItemCube, ToLucci, ToMovableObject, ToBlackPlane, ToMinimap, ToMesh, ToEventMesh, ToRoad,
  TrackContainer, TontrollerGroup, KartSequence, CharSequence, PetSequence,
};
// clang-format on

inline bool is_node(Class type) { return type <= Class::RePet2; }
inline bool is_controller(Class type) { return type >= Class::PRSTontroller && type <= Class::PathTontroller; }
inline bool is_sequence(Class type) { return type >= Class::KartSequence; }
inline bool is_track_object(Class type) { return type >= Class::TrackObject && type <= Class::ToRoad; }
std::string_view name_of(Class type);
std::uint32_t stamp_of(Class type);
std::optional<Class> class_with_stamp(std::uint32_t stamp);

constexpr std::uint16_t kNoBone = 0xFFFF;
constexpr std::uint16_t kNewObject = 0x47AA;
constexpr std::uint16_t kKnownObject = 0x47BB;
constexpr std::uint16_t kNewField = 0x27AA;
constexpr std::uint16_t kKnownField = 0x27BB;

/// Classes of which nothing needs to be kept are plain Objects.
struct Object {
  Class type = Class::Relement;
};

/// p → basis · (scale ⊙ p) + position.
struct Placement {
  mat3 basis{1};
  vec3 position{0};
  vec3 scale{1};

  bool operator==(const Placement&) const = default;
};

enum class KeyKind : std::uint8_t { number, color, vector, rotation, visibility, integer };
enum KeyType : std::uint32_t { kCubic = 0, kLinear = 1, kShaped = 2, kStep = 3, kEulerAngles = 4, kSplitAxes = 5 };

struct Key {
  std::uint32_t time = 0;  ///< Milliseconds.
  vec4 value{0};           ///< A rotation is x, y, z, w here, and a colour red, green, blue and alpha from 0 to 1.
  vec3 slope_in{0};
  vec3 slope_out{0};
};

struct KeyList {
  KeyKind kind = KeyKind::number;
  std::uint32_t type = kLinear;
  std::vector<Key> keys;
  std::vector<KeyList> axes;  ///< Three lists of numbers, for kEulerAngles and kSplitAxes.
};

enum Cycle : std::uint32_t { kLoop = 0, kBackAndForth = 1, kHold = 2 };

struct TimeRange {
  std::uint32_t first = 0, last = 0;
};

/// Whole values, and not offsets.
struct MorphTarget {
  std::vector<vec3> positions, normals;
  std::vector<vec2> uvs;
  const KeyList* weight = nullptr;
};

struct Controller : Object {
  std::uint32_t cycle = kLoop;
  float speed = 1;
  std::uint32_t phase = 0;
  std::uint32_t start = 0;
  std::uint32_t stop = 0;
  // Of a PRSTontroller.
  const KeyList* position = nullptr;
  const KeyList* rotation = nullptr;
  const KeyList* scale = nullptr;
  std::array<TimeRange, 3> ranges{};  ///< Over which each of those three cycles.

  const KeyList* keys = nullptr;  ///< Of a controller of one number, colour or visibility.
  const std::vector<MorphTarget>* morph_targets = nullptr;
};

/// A clip: a KartSequence, CharSequence or PetSequence.
struct Sequence : Object {
  TimeRange range;
  std::uint32_t length = 0;
  std::vector<const Controller*> motions;
  std::vector<const Controller*> visibilities;  ///< A kart's, one for each motion.
  const Controller* face = nullptr;             ///< Picks one of `pictures`.
  std::vector<std::uint32_t> pictures;
};

struct AlphaProperty : Object {
  bool blend = false;
  std::uint32_t source_factor = 2;
  std::uint32_t destination_factor = 1;
  bool test = false;
  std::uint32_t comparison = 8;
  std::uint8_t reference = 0;
};

enum Cull : std::uint32_t { kDrawBoth = 1, kDrawFront = 2, kDrawBack = 3 };

struct BackFaceProperty : Object {
  std::uint32_t cull = kDrawFront;
};

struct FogProperty : Object {
  std::uint32_t selector = 0;
  std::uint32_t mode = 0;
  Rgba color{};
  float start = 0, end = 0, density = 0;
};

struct MtlProperty : Object {
  std::uint32_t mode = 0;
  Rgba diffuse{255, 255, 255, 255};
  Rgba emissive{255, 255, 255, 255};
  std::array<const Controller*, 4> color_motions{};  ///< Ambient, diffuse, specular and emissive.
};

constexpr std::uint32_t kTintedMode = 2;  ///< Of a MtlProperty. No other mode shows its colours.
constexpr std::uint32_t kModulateOperation = 4;
enum Filter : std::uint32_t { kPointFilter = 1, kLinearFilter = 2 };

struct TexProperty : Object {
  std::uint32_t operation = 1;
  const std::string* name = nullptr;
  std::uint32_t address_u = 1;
  std::uint32_t address_v = 1;
  std::uint32_t min_filter = kLinearFilter, mag_filter = kLinearFilter, mip_filter = kLinearFilter;
  std::uint32_t anisotropy = 1;
  std::array<const Controller*, 5> uv_motions{};  ///< Offsets of u and v, their scales, and the rotation.
  float opacity = 1;
  const Controller* opacity_motion = nullptr;
  const XmlElement* xml = nullptr;

  /// The game then turns v round.
  bool moves() const { return uv_motions != decltype(uv_motions){}; }
};

/// Slots 3 to 10, which a node passes on to its children.
struct Properties {
  const AlphaProperty* alpha = nullptr;
  const BackFaceProperty* back_face = nullptr;
  const MtlProperty* material = nullptr;
  const TexProperty* texture = nullptr;
  /// Takes those that `own` has.
  void overrule_with(const Properties& own) {
    *this = {own.alpha ? own.alpha : alpha, own.back_face ? own.back_face : back_face,
             own.material ? own.material : material, own.texture ? own.texture : texture};
  }
  auto operator<=>(const Properties&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads it.
};

struct VertexData {
  std::vector<vec3> positions;
  std::vector<vec3> normals;
  std::vector<Rgba> colors;
  std::vector<vec2> uvs;
  std::vector<vec2> second_uvs;
  bool has_more_uvs = false;
  const Controller* morph = nullptr;
  std::vector<std::uint16_t> indices;
};

/// A RigidMesh, or a SkinnedMesh in its bind pose.
struct ToonMesh {
  struct Wedge {
    std::uint16_t position, normal;
    vec2 uv;
  };
  struct Face {
    std::array<std::uint16_t, 3> wedges, neighbours, positions;
    std::array<std::uint8_t, 2> outline;
  };
  struct Binding {
    std::array<std::uint16_t, 2> bones;
    vec2 weights;
  };
  struct Bone {
    std::array<vec4, 3> inverse_bind, local_bind;  ///< Rows.
    std::uint16_t parent;
    std::uint8_t enabled, unknown;
  };
  std::vector<vec3> positions;
  std::vector<vec3> normals;
  std::vector<Wedge> wedges;
  std::vector<Face> faces;
  std::vector<Binding> bindings;  ///< For each position of a SkinnedMesh.
  std::vector<Bone> bones;
};

struct Node : Object {
  std::string name;
  std::vector<const Node*> children;
  Placement placement;
  bool enabled = true;
  const Controller* visibility = nullptr;
  const Controller* motion = nullptr;
  const Controller* path = nullptr;
  Properties properties;
  const FogProperty* fog = nullptr;
  const XmlElement* xml = nullptr;

  const VertexData* vertices = nullptr;                    ///< ReTriList and ReTriStrip.
  const ToonMesh* toon_mesh = nullptr;                     ///< ReToonRigid and ReToonSkinned.
  float field_of_view = 0, near_plane = 0, far_plane = 0;  ///< ReCamera.
  bool lens_animated = false;

  // Of no use to a Scene, but kept for writing.
  Bounds bounds;                                    ///< Of its geometry and children, in its own frame.
  std::array<std::uint8_t, 33> culling{};           ///< A flag, a mode, a second box and an unknown number.
  std::array<const Object*, 3> other_properties{};  ///< Toon, wire and z-buffer.
  std::uint32_t sort_bias = 0;                      ///< In a ReBillboard, its facing mode.
  Bounds kart_box;                                  ///< ReKart: around all of it, with the wheels.
  vec4 shadow{0};  ///< ReKart: the greatest x, the least y, the least x and the greatest y.
  const Node* original =
      nullptr;  ///< A node that was read, whose part that is particular to its class this one repeats.
};

struct RoadElement {
  struct Frame {
    vec3 position, direction, up;
  };
  std::string name;
  std::vector<vec3> points;
  std::vector<std::array<std::uint16_t, 3>> gate;
  std::string tag;
  std::vector<Frame> frames;
  std::vector<std::array<std::uint16_t, 3>> sides;
};

/// Every track object; each class fills the members that it has.
struct TrackObject : Object {
  std::string name;
  const XmlElement* xml = nullptr;
  Placement placement;
  std::uint32_t ordinal = 0;
  const Node* model = nullptr;
  std::vector<std::uint16_t> indices;  ///< ToMesh and ToEventMesh.
  std::vector<vec3> points;            ///< Those, and ToBlackPlane's corners.
  std::string event;
  vec2 map_centre{0};
  float map_scale = 0;
  std::uint32_t map_width = 0, map_height = 0, map_margin = 0;
  bool cyclic = false;
  std::vector<RoadElement> elements;
};

struct TrackContainer : Object {
  std::string name;
  const Node* scene = nullptr;
  std::vector<const TrackObject*> objects;
};

/// Where an object or a field lies in the file that it was read from, so that it can be written again exactly.
struct Stored {
  /// Another one, which is written or referred to inside it.
  struct Use {
    std::size_t begin = 0, end = 0;
    const void* target = nullptr;
    bool is_object = false;
  };
  std::size_t begin = 0, end = 0;
  std::size_t class_part = 0;  ///< Where a node's part that is particular to its class begins.
  std::uint32_t stamp = 0;
  std::vector<Use> uses;
};

/// Owns everything in a file. The structures share by pointing, as the file does by index.
class Document {
 public:
  template <class T>
  T& add(T value = {}) {
    auto owned = std::make_shared<T>(std::move(value));
    storage_.push_back(owned);
    return *owned;
  }
  template <class T>
  T& add_object(Class type) {
    T& object = add<T>();
    object.type = type;
    return object;
  }

  const Object* root = nullptr;
  std::unordered_map<const void*, Stored> stored;
  // Counted by the reader.
  std::map<Class, std::size_t> classes;
  std::size_t objects = 0, object_references = 0, fields = 0, field_references = 0;

 private:
  std::vector<std::shared_ptr<void>> storage_;
};

/// The class of the first object in a file that starts with `head`; nothing if it is no `.1s`.
std::optional<Class> root_class(ByteView head);
Document read(ByteView bytes, std::string_view file);

/// Writes all of the above, but for paths, animated lenses and a third set of UVs.
Bytes write(const Object& root);
/// The same for a tree that shares parts with `document`, which was read from `bytes`. Those parts keep all that they
/// had.
Bytes write(const Object& root, const Document& document, ByteView bytes);

}  // namespace paddock::one_s
