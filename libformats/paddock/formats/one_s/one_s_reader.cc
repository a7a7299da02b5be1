#include <typeindex>
#include <unordered_map>

#include "paddock/base/limits.h"
#include "paddock/formats/bml/bml.h"
#include "paddock/formats/one_s/one_s.h"

namespace paddock::one_s {
namespace {

// Field types that are stored alike but must not stand in for each other.
struct RigidMesh : ToonMesh {};
struct SkinnedMesh : ToonMesh {};
static_assert(sizeof(ToonMesh::Bone) == 100);

using Accepts = bool (*)(Class);
bool any_class(Class /*type*/) { return true; }

template <Class kWanted>
bool only(Class type) {
  return type == kWanted;
}

KeyKind key_kind_of(Class controller) {
  if (controller == Class::VisTontroller) return KeyKind::visibility;
  if (controller == Class::IntTontroller) return KeyKind::integer;
  return controller == Class::ColorTontroller ? KeyKind::color : KeyKind::number;
}

class Reader {
 public:
  Reader(ByteView bytes, std::string_view file) : in_(file, bytes) {}

  Document read() {
    document_.root = object<Object>(any_class, "the root");
    in_.expect_end("the root object");
    return std::move(document_);
  }

 private:
  // Framing.

  template <class T>
  const T* object(Accepts accepts, std::string_view place) {
    const Cursor start = in_;
    const auto check = [&](Class type) {
      if (!accepts(type)) start.fail(fmt::format("a {} cannot be {}", name_of(type), place));
    };
    const std::uint16_t marker = in_.u16("an object's marker");
    if (marker == kKnownObject) {
      const std::uint16_t index = in_.u16("an object's index");
      const auto known = objects_.find(index);
      if (known == objects_.end() || !known->second)
        start.fail(fmt::format("object {} is used before it is finished", index));
      check(known->second->type);
      ++document_.object_references;
      note_use(start, known->second, true);
      return static_cast<const T*>(known->second);
    }
    if (marker != kNewObject)
      start.fail(fmt::format("expected an object as {}, found the marker {:#06x}", place, marker));
    const std::uint32_t stamp = in_.u32("a class stamp");
    const std::optional<Class> type = class_with_stamp(stamp);
    if (!type) {
      const std::string name = fmt::format("{:#010x}", stamp);
      const std::string cause = fmt::format("unknown class {}; nothing has a length, so the rest cannot be read", name);
      throw UnknownToPaddock({start.file(), start.offset(), cause}, "classes", name);
    }
    check(*type);
    const std::uint16_t index = in_.u16("an object's index");
    if (!objects_.emplace(index, nullptr).second) start.fail(fmt::format("object index {} is used twice", index));
    if (++depth_ > limits::kNesting)
      start.fail(fmt::format("objects are nested past the limit of {}", limits::kNesting));
    open_.push_back({.begin = in_.offset(), .stamp = stamp});
    const Object* result = body(*type);
    close(start, result, true);

    --depth_;
    ++document_.objects;
    ++document_.classes[*type];
    return static_cast<const T*>(objects_[index] = result);
  }

  void note_use(const Cursor& start, const void* target, bool is_object) {
    if (!open_.empty()) open_.back().uses.push_back({start.offset(), in_.offset(), target, is_object});
  }

  void close(const Cursor& start, const void* target, bool is_object) {
    open_.back().end = in_.offset();
    document_.stored[target] = std::move(open_.back());
    open_.pop_back();
    note_use(start, target, is_object);
  }

  bool present() { return in_.u8("a presence flag") != 0; }

  template <class T, Class kType>
  const T* optional_object() {
    return present() ? object<T>(only<kType>, fmt::format("in the place of a {}", name_of(kType))) : nullptr;
  }

  const Controller* optional_controller() {
    return present() ? object<Controller>(is_controller, "a controller") : nullptr;
  }

  template <class T, class ReadValue>
  const T* field(std::string_view what, const ReadValue& read_value) {
    const Cursor start = in_;
    const std::uint16_t marker = in_.u16("a field's marker");
    const std::uint16_t index = in_.u16("a field's index");
    if (marker == kKnownField) {
      const auto known = fields_.find(index);
      if (known == fields_.end() || !known->second.value)
        start.fail(fmt::format("field {} is used before it is finished", index));
      if (known->second.type != typeid(T)) start.fail(fmt::format("field {} is not {}", index, what));
      ++document_.field_references;
      note_use(start, known->second.value, false);
      return static_cast<const T*>(known->second.value);
    }
    if (marker != kNewField) start.fail(fmt::format("expected {}, found the marker {:#06x}", what, marker));
    if (!fields_.emplace(index, Field{typeid(T)}).second)
      start.fail(fmt::format("field index {} is used twice", index));
    ++document_.fields;
    open_.push_back({.begin = in_.offset()});
    const T* value = &document_.add<T>(read_value());
    close(start, value, false);
    fields_.at(index).value = value;
    return value;
  }

  // Primitives.

  std::string string(std::string_view what) { return bml::read_string(in_, what); }

  Rgba color() {
    const ByteView bgra = in_.bytes(4, "a colour");
    return {bgra[2], bgra[1], bgra[0], bgra[3]};
  }

  Placement placement() {
    const mat3 rows{in_.f32x3("a basis"), in_.f32x3("a basis"), in_.f32x3("a basis")};
    return {glm::transpose(rows), in_.f32x3("a position"), in_.f32x3("a scale")};
  }

  template <class T>
  std::vector<T> list(std::string_view what) {
    return in_.array<T>(in_.count(sizeof(T), what), what);
  }

  const XmlElement* optional_xml() {
    return present() ? field<XmlElement>("XML", [&] { return bml::read_element(in_); }) : nullptr;
  }

  const Object* body(Class type) {
    if (is_node(type)) return node(type);
    if (is_controller(type)) return controller(type);
    if (is_track_object(type)) return track_object(type);
    switch (type) {
      case Class::AlphaProperty:
        return alpha_property();
      case Class::BackFaceProperty:
        return &document_.add(BackFaceProperty{{type}, in_.u32("cull mode")});
      case Class::FogProperty:
        return fog_property();
      case Class::MtlProperty:
        return material_property();
      case Class::TexProperty:
        return texture_property();
      case Class::TrackContainer:
        return track();
      case Class::ToonProperty:
        in_.skip(38, "a ToonProperty");
        break;
      case Class::WireProperty:
        in_.skip(1, "a WireProperty");
        break;
      case Class::ZBufProperty:
        in_.skip(5, "a ZBufProperty");
        break;
      case Class::TontrollerGroup:
        string("a group's name");
        break;
      default:
        return sequence(type);
    }
    return &document_.add_object<Object>(type);
  }

  // Nodes.

  const Node* node(Class type) {
    Node& node = document_.add_object<Node>(type);
    node.name = string("a node's name");
    for (std::size_t left = in_.count(4, "child count"); left > 0; --left) {
      node.children.push_back(object<Node>(is_node, "a node's child"));
    }
    node.placement = placement();
    node.bounds = {in_.f32x3("bounds"), in_.f32x3("bounds")};
    std::ranges::copy(in_.bytes(node.culling.size(), "a node's culling"), node.culling.begin());
    node.enabled = in_.u8("the enabled flag") != 0;
    node.visibility = optional_object<Controller, Class::VisTontroller>();
    node.motion = optional_object<Controller, Class::PRSTontroller>();
    node.path = optional_object<Controller, Class::PathTontroller>();
    node.properties.alpha = optional_object<AlphaProperty, Class::AlphaProperty>();
    node.properties.back_face = optional_object<BackFaceProperty, Class::BackFaceProperty>();
    node.fog = optional_object<FogProperty, Class::FogProperty>();
    node.properties.material = optional_object<MtlProperty, Class::MtlProperty>();
    node.properties.texture = optional_object<TexProperty, Class::TexProperty>();
    node.other_properties = {optional_object<Object, Class::ToonProperty>(),
                             optional_object<Object, Class::WireProperty>(),
                             optional_object<Object, Class::ZBufProperty>()};
    node.xml = optional_xml();
    open_.back().class_part = in_.offset();
    node.original = &node;
    node_subclass(node);
    return &node;
  }

  void node_subclass(Node& node) {
    if (node.type == Class::Relement) return;
    if (node.type == Class::ReCamera) {
      in_.skip(1, "a projection");
      for (float* value : {&node.field_of_view, &node.near_plane, &node.far_plane}) {
        *value = in_.f32("a lens");
        node.lens_animated = optional_controller() != nullptr || node.lens_animated;
      }
      return;
    }
    node.sort_bias = in_.u32("a sort bias or facing mode");
    if (node.type == Class::ReTriList || node.type == Class::ReTriStrip) {
      node.vertices = field<VertexData>("vertex data", [&] { return vertex_data(); });
    } else if (node.type == Class::ReToonRigid) {
      node.toon_mesh = field<RigidMesh>("a rigid mesh", [&] { return rigid_mesh(); });
    } else if (node.type == Class::ReToonSkinned) {
      node.toon_mesh = field<SkinnedMesh>("a skinned mesh", [&] { return skinned_mesh(); });
      if (present()) object<Object>(any_class, "a skin's attachment");
    } else if (node.type == Class::ReKart) {
      const std::vector<vec3> box = in_.array<vec3>(2, "a kart's box");
      node.kart_box = {box[0], box[1]};
      node.shadow = in_.array<vec4>(1, "a kart's shadow").front();
    }
  }

  VertexData vertex_data() {
    VertexData data;
    const std::size_t count = in_.u16("vertex count");
    if (present()) data.positions = in_.array<vec3>(count, "positions");
    if (present()) data.normals = in_.array<vec3>(count, "normals");
    if (present()) data.colors = in_.array<Rgba>(count, "vertex colours");
    for (Rgba& bgra : data.colors) std::swap(bgra[0], bgra[2]);
    const std::size_t sets = in_.u16("UV set count");
    data.uvs = in_.array<vec2>(count * sets, "texture coordinates");
    data.has_more_uvs = sets > 2;
    if (sets > 1) {
      for (std::size_t i = 0; i < count; ++i) {
        data.second_uvs.push_back(data.uvs[i * sets + 1]);
        data.uvs[i] = data.uvs[i * sets];
      }
      data.uvs.resize(count);
    }
    data.morph = optional_object<Controller, Class::MorphTontroller>();
    data.indices = in_.array<std::uint16_t>(in_.u16("index count"), "indices");
    return data;
  }

  RigidMesh rigid_mesh() {
    return {{list<vec3>("positions"), list<vec3>("normals"), list<ToonMesh::Wedge>("wedges"),
             list<ToonMesh::Face>("faces")}};
  }

  SkinnedMesh skinned_mesh() {
    SkinnedMesh mesh;
    for (std::size_t left = in_.count(36, "skinned vertices"); left > 0; --left) {
      mesh.positions.push_back(in_.f32x3("a position"));
      mesh.normals.push_back(in_.f32x3("a normal"));
      mesh.bindings.push_back({{in_.u16("a bone"), in_.u16("a bone")}, in_.f32x2("weights")});
    }
    mesh.wedges = list<ToonMesh::Wedge>("wedges");
    for (ToonMesh::Wedge& wedge : mesh.wedges) wedge.normal = wedge.position;
    mesh.faces = list<ToonMesh::Face>("faces");
    mesh.bones = list<ToonMesh::Bone>("bones");
    return mesh;
  }

  // Render properties. The members of a braced list are read in order.

  const Object* alpha_property() {
    return &document_.add(AlphaProperty{{Class::AlphaProperty},
                                        in_.u8("blend") != 0,
                                        in_.u32("source factor"),
                                        in_.u32("destination factor"),
                                        in_.u8("test") != 0,
                                        in_.u32("comparison"),
                                        in_.u8("reference")});
  }

  const Object* fog_property() {
    return &document_.add(FogProperty{{Class::FogProperty},
                                      in_.u32("fog selector"),
                                      in_.u32("fog mode"),
                                      color(),
                                      in_.f32("fog start"),
                                      in_.f32("fog end"),
                                      in_.f32("fog density")});
  }

  const Object* material_property() {
    auto& material = document_.add_object<MtlProperty>(Class::MtlProperty);
    material.mode = in_.u32("material mode");
    in_.skip(4, "ambient colour");
    material.diffuse = color();
    in_.skip(9, "specular colour and power");
    material.emissive = color();
    for (const Controller*& motion : material.color_motions) motion = optional_controller();
    return &material;
  }

  const Object* texture_property() {
    auto& texture = document_.add_object<TexProperty>(Class::TexProperty);
    texture.operation = in_.u32("texture operation");
    if (present()) texture.name = field<std::string>("a name", [&] { return string("a texture's name"); });
    texture.address_u = in_.u32("address mode");
    texture.address_v = in_.u32("address mode");
    texture.min_filter = in_.u32("minifying filter");
    texture.mag_filter = in_.u32("magnifying filter");
    texture.mip_filter = in_.u32("mip filter");
    texture.anisotropy = in_.u32("anisotropy");
    for (const Controller*& motion : texture.uv_motions) motion = optional_controller();
    texture.opacity = in_.f32("opacity");
    texture.opacity_motion = optional_controller();
    texture.xml = optional_xml();
    return &texture;
  }

  // Controllers.

  const Object* controller(Class type) {
    auto& controller = document_.add_object<Controller>(type);
    in_.skip(4, "a controller");
    controller.cycle = in_.u32("cycle");
    in_.skip(8, "a controller");
    controller.speed = in_.f32("speed");
    for (std::uint32_t* time : {&controller.phase, &controller.start, &controller.stop}) *time = in_.u32("a time");
    switch (type) {
      case Class::PRSTontroller:
        if (present()) controller.position = keys(KeyKind::vector);
        if (present()) controller.rotation = keys(KeyKind::rotation);
        if (present()) controller.scale = keys(KeyKind::vector);
        for (TimeRange& range : controller.ranges) range = {in_.u32("a first time"), in_.u32("a last time")};
        break;
      case Class::PathTontroller:
        if (present()) keys(KeyKind::vector);
        if (present()) keys(KeyKind::number);
        in_.skip(21, "a path's settings");
        break;
      case Class::MorphTontroller:
        controller.morph_targets = field<std::vector<MorphTarget>>("morph targets", [&] { return morph_targets(); });
        break;
      default:
        controller.keys = keys(key_kind_of(type));
    }
    return &controller;
  }

  std::vector<MorphTarget> morph_targets() {
    std::vector<MorphTarget> targets;
    for (std::size_t left = in_.count(10, "morph target count"); left > 0; --left) {
      MorphTarget& target = targets.emplace_back();
      const std::size_t count = in_.u16("vertex count");
      if (present()) target.positions = in_.array<vec3>(count, "a morph target");
      if (present()) target.normals = in_.array<vec3>(count, "a morph target");
      if (present()) in_.skip(4 * count, "a morph target");
      if (present()) target.uvs = in_.array<vec2>(count, "a morph target");
      target.weight = keys(KeyKind::number);
    }
    return targets;
  }

  const KeyList* keys(KeyKind kind) {
    const Cursor start = in_;
    const auto* list = field<KeyList>("a key list", [&] { return bare_keys(kind); });
    if (list->kind != kind) start.fail("the key list is of the wrong kind");
    return list;
  }

  KeyList bare_keys(KeyKind kind) {
    // Bytes to a key, by type and kind; 0 where the pair does not exist.
    constexpr std::array<std::array<std::size_t, 6>, 4> kKeyBytes{
        {{16, 16, 40, 20, 0, 0}, {8, 8, 16, 20, 0, 0}, {20, 20, 28, 32, 0, 0}, {8, 8, 16, 20, 5, 8}}};
    const Cursor start = in_;
    KeyList list{kind, in_.u32("key type")};
    if ((kind == KeyKind::rotation && list.type == kEulerAngles) ||
        (kind == KeyKind::vector && list.type == kSplitAxes)) {
      in_.skip(kind == KeyKind::rotation ? 24 : 20, "a split key list");
      for (int axis = 0; axis < 3; ++axis) list.axes.push_back(bare_keys(KeyKind::number));
      return list;
    }
    const std::size_t key_bytes =
        list.type < kKeyBytes.size() ? kKeyBytes[list.type][static_cast<std::size_t>(kind)] : 0;
    if (key_bytes == 0) start.fail(fmt::format("key type {} does not exist for this controller", list.type));
    const std::size_t count = in_.count(key_bytes, "key count");
    key_count_ += count;
    if (key_count_ > limits::kAnimationKeys)
      start.fail(fmt::format("more than the limit of {} keys", limits::kAnimationKeys));
    list.keys.resize(count);
    for (Key& key : list.keys) read_key(in_.take(key_bytes, "a key"), list, key);
    return list;
  }

  static void read_key(Cursor in, const KeyList& list, Key& key) {
    key.time = in.u32("time");
    if (list.kind == KeyKind::rotation) {
      const float w = in.f32("rotation");
      key.value = vec4(in.f32x3("rotation"), w);
    } else if (list.kind == KeyKind::color) {
      const ByteView bgra = in.bytes(4, "a colour");
      key.value = vec4(bgra[2], bgra[1], bgra[0], bgra[3]) / 255.0F;
    } else if (list.kind == KeyKind::visibility || list.kind == KeyKind::integer) {
      key.value.x =
          static_cast<float>(list.kind == KeyKind::integer ? in.i32("value") : std::min<int>(in.u8("value"), 1));
    } else {
      const auto value = [&] { return list.kind == KeyKind::number ? vec3(in.f32("value"), 0, 0) : in.f32x3("value"); };
      key.value = vec4(value(), 0);
      if (list.type != kCubic) return;
      key.slope_in = value();
      key.slope_out = value();
    }
  }

  const Object* sequence(Class type) {
    auto& clip = document_.add_object<Sequence>(type);
    clip.range = {in_.u32("a first time"), in_.u32("a last time")};
    clip.length = in_.u32("a length");
    const bool is_karts = type == Class::KartSequence;
    const auto part = [&] { return object<Controller>(is_controller, "part of a sequence"); };
    for (std::size_t left = type == Class::PetSequence ? in_.count(4, "a sequence's parts")
                            : is_karts                 ? 55
                                                       : 24;
         left > 0; --left) {
      clip.motions.push_back(part());
      if (is_karts) clip.visibilities.push_back(part());
    }
    if (is_karts) return &clip;
    clip.face = part();
    clip.pictures = list<std::uint32_t>("a sequence's numbers");
    return &clip;
  }

  // Tracks.

  const Object* track() {
    auto& track = document_.add_object<TrackContainer>(Class::TrackContainer);
    track.name = string("a track's name");
    track.scene = object<Node>(is_node, "a track's scene");
    for (std::size_t left = in_.count(4, "track object count"); left > 0; --left) {
      track.objects.push_back(object<TrackObject>(is_track_object, "a track object"));
    }
    return &track;
  }

  const Object* track_object(Class type) {
    auto& item = document_.add_object<TrackObject>(type);
    item.name = string("a track object's name");
    item.xml = optional_xml();
    if (type >= Class::ToDummy && type <= Class::ToMovableObject) {
      item.placement = placement();
      if (type == Class::ToMovableObject) item.model = object<Node>(is_node, "a movable object's model");
      if (type != Class::ToDummy) item.ordinal = in_.u32("an ordinal");
    } else if (type == Class::ToBlackPlane) {
      item.points = in_.array<vec3>(4, "an occluder's corners");
      in_.skip(16, "an occluder's normal and edges");
    } else if (type == Class::ToMesh || type == Class::ToEventMesh) {
      item.indices = in_.array<std::uint16_t>(in_.u16("index count"), "indices");
      item.points = in_.array<vec3>(in_.u16("point count"), "points");
      if (type == Class::ToEventMesh) item.event = string("an event");
    } else if (type == Class::ToMinimap) {
      item.map_centre = in_.f32x2("the minimap's centre");
      item.map_scale = in_.f32("the minimap's scale");
      item.map_width = in_.u32("the minimap's width");
      item.map_height = in_.u32("the minimap's height");
      item.map_margin = in_.u32("the minimap's margin");
    } else if (type == Class::ToRoad) {
      item.cyclic = in_.u8("the cyclic flag") != 0;
      for (std::size_t left = in_.count(24, "road element count"); left > 0; --left)
        item.elements.push_back(road_element());
    }
    return &item;
  }

  RoadElement road_element() {
    RoadElement element{string("an element's name"), list<vec3>("an element's points"),
                        list<std::array<std::uint16_t, 3>>("gate triangles"), string("an element's tag")};
    element.sides = list<std::array<std::uint16_t, 3>>("side triangles");
    element.frames = list<RoadElement::Frame>("frames");
    return element;
  }

  struct Field {
    std::type_index type;
    const void* value = nullptr;
  };

  Cursor in_;
  Document document_;
  std::unordered_map<std::uint16_t, const Object*> objects_;  ///< Null until finished, which rules out cycles.
  std::unordered_map<std::uint16_t, Field> fields_;
  std::vector<Stored> open_;  ///< What is being read, outermost first.
  std::size_t depth_ = 0;
  std::size_t key_count_ = 0;
};

}  // namespace

Document read(ByteView bytes, std::string_view file) { return Reader(bytes, file).read(); }

}  // namespace paddock::one_s
