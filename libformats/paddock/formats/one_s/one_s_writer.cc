#include "paddock/formats/bml/bml.h"
#include "paddock/formats/one_s/one_s.h"

namespace paddock::one_s {
namespace {

class Writer {
 public:
  Writer(const Document& source, ByteView source_bytes) : source_(source), source_bytes_(source_bytes) {}

  void object(const Object& item) {
    const auto [known, is_new] = objects_.try_emplace(&item, objects_.size());
    const Stored* stored = stored_form(&item);
    out.u16(is_new ? kNewObject : kKnownObject);
    if (is_new) out.u32(stored ? stored->stamp : stamp_of(item.type));
    number(known->second, "objects");
    if (is_new) {
      if (stored) {
        repeat(*stored, stored->begin);
      } else {
        body(item);
      }
    }
  }

  ByteWriter out;

 private:
  const Stored* stored_form(const void* item) const {
    const auto found = source_.stored.find(item);
    return found == source_.stored.end() ? nullptr : &found->second;
  }

  /// Copies from `from` to its end, with new numbers for what it uses.
  void repeat(const Stored& stored, std::size_t from) {
    for (const Stored::Use& use : stored.uses) {
      if (use.begin < from) continue;
      out.bytes(source_bytes_.subspan(from, use.begin - from));
      if (use.is_object) {
        object(*static_cast<const Object*>(use.target));
      } else {
        field(use.target);
      }
      from = use.end;
    }
    out.bytes(source_bytes_.subspan(from, stored.end - from));
  }

  void number(std::size_t index, const char* what) {
    if (index > UINT16_MAX)
      throw Error(fmt::format("a .1s file cannot hold more than 65,536 {}; join some meshes", what));
    out.u16(index);
  }

  bool present(const void* item) {
    out.u8(item ? 1 : 0);
    return item != nullptr;
  }

  void optional_object(const Object* item) {
    if (present(item)) object(*item);
  }

  /// Returns whether the value has to follow.
  bool field(const void* value) {
    const auto [known, is_new] = fields_.try_emplace(value, fields_.size());
    out.u16(is_new ? kNewField : kKnownField);
    number(known->second, "fields");
    const Stored* stored = stored_form(value);
    if (is_new && stored) repeat(*stored, stored->begin);
    return is_new && !stored;
  }

  void words(std::initializer_list<std::uint32_t> values) {
    for (const std::uint32_t value : values) out.u32(value);
  }

  template <class T>
  void list(const std::vector<T>& values) {
    out.u32(values.size());
    out.bytes(raw_bytes(values));
  }

  template <class T>
  void short_list(const std::vector<T>& values) {
    if (values.size() > UINT16_MAX) throw Error("a .1s mesh cannot hold more than 65535 points or indices");
    out.u16(values.size());
    out.bytes(raw_bytes(values));
  }

  void color(Rgba c) { out.bytes(Rgba{c[2], c[1], c[0], c[3]}); }

  void placement(const Placement& place) {
    const mat3 rows = glm::transpose(place.basis);
    for (const vec3 v : {rows[0], rows[1], rows[2], place.position, place.scale}) out.f32x3(v);
  }

  void optional_xml(const XmlElement* xml) {
    if (present(xml) && field(xml)) bml::write_element(out, *xml);
  }

  void body(const Object& item) {
    if (is_node(item.type)) return node(static_cast<const Node&>(item));
    if (is_track_object(item.type)) return track_object(static_cast<const TrackObject&>(item));
    if (is_controller(item.type) && item.type != Class::PathTontroller)
      return controller(static_cast<const Controller&>(item));
    if (is_sequence(item.type)) return sequence(static_cast<const Sequence&>(item));
    switch (item.type) {
      case Class::AlphaProperty:
        return alpha(static_cast<const AlphaProperty&>(item));
      case Class::BackFaceProperty:
        return out.u32(static_cast<const BackFaceProperty&>(item).cull);
      case Class::FogProperty:
        return fog(static_cast<const FogProperty&>(item));
      case Class::MtlProperty:
        return material(static_cast<const MtlProperty&>(item));
      case Class::TexProperty:
        return texture(static_cast<const TexProperty&>(item));
      case Class::TrackContainer:
        return track(static_cast<const TrackContainer&>(item));
      default:
        throw Error(fmt::format("cannot write a {}", name_of(item.type)));
    }
  }

  void node(const Node& item) {
    bml::write_string(out, item.name);
    out.u32(item.children.size());
    for (const Node* child : item.children) object(*child);
    placement(item.placement);
    constexpr float kEmptyBox = 1e38F;
    out.f32x3(item.bounds.empty() ? vec3(kEmptyBox, 0, 0) : item.bounds.min);
    out.f32x3(item.bounds.empty() ? vec3(0) : item.bounds.max);
    out.bytes(item.culling);
    out.u8(item.enabled ? 1 : 0);
    const Properties& own = item.properties;
    for (const Object* slot : std::array<const Object*, 11>{
             item.visibility, item.motion, item.path, own.alpha, own.back_face, item.fog, own.material, own.texture,
             item.other_properties[0], item.other_properties[1], item.other_properties[2]}) {
      optional_object(slot);
    }
    optional_xml(item.xml);
    if (const Stored* stored = stored_form(item.original)) return repeat(*stored, stored->class_part);
    if (item.type == Class::ReCamera) {
      out.u8(0);
      for (const float value : {item.field_of_view, item.near_plane, item.far_plane}) {
        out.f32(value);
        out.u8(0);
      }
    } else if (item.type != Class::Relement) {
      out.u32(item.sort_bias);
    }
    if (item.type == Class::ReKart) {
      for (const vec3 corner : {item.kart_box.min, item.kart_box.max})
        out.f32x3(item.kart_box.empty() ? vec3(0) : corner);
      out.bytes(raw_bytes(std::span(&item.shadow, 1)));
    }
    if (item.vertices && field(item.vertices)) vertex_data(*item.vertices);
    if (item.toon_mesh && field(item.toon_mesh)) {
      if (item.type == Class::ReToonSkinned) {
        skinned_mesh(*item.toon_mesh);
      } else {
        rigid_mesh(*item.toon_mesh);
      }
    }
    if (item.type == Class::ReToonSkinned) out.u8(0);
  }

  void rigid_mesh(const ToonMesh& mesh) {
    list(mesh.positions);
    list(mesh.normals);
    list(mesh.wedges);
    list(mesh.faces);
  }

  void skinned_mesh(const ToonMesh& mesh) {
    out.u32(mesh.positions.size());
    for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
      out.f32x3(mesh.positions[i]);
      out.f32x3(mesh.normals.at(i));
      out.bytes(raw_bytes(std::span(&mesh.bindings.at(i), 1)));
    }
    std::vector<ToonMesh::Wedge> wedges = mesh.wedges;
    // Here the two indices are one of 32 bits.
    for (ToonMesh::Wedge& wedge : wedges) wedge.normal = 0;
    list(wedges);
    list(mesh.faces);
    list(mesh.bones);
  }

  template <class T>
  void optional_array(const std::vector<T>& values) {
    out.u8(values.empty() ? 0 : 1);
    out.bytes(raw_bytes(values));
  }

  void vertex_data(const VertexData& data) {
    if (data.positions.size() > UINT16_MAX) throw Error("a .1s mesh cannot hold more than 65535 vertices");
    out.u16(data.positions.size());
    optional_array(data.positions);
    optional_array(data.normals);
    out.u8(data.colors.empty() ? 0 : 1);
    for (const Rgba c : data.colors) color(c);
    out.u16(data.uvs.empty() ? 0 : data.second_uvs.empty() ? 1 : 2);
    for (std::size_t i = 0; i < data.uvs.size(); ++i) {
      out.bytes(raw_bytes(std::span(&data.uvs[i], 1)));
      if (!data.second_uvs.empty()) out.bytes(raw_bytes(std::span(&data.second_uvs[i], 1)));
    }
    optional_object(data.morph);
    short_list(data.indices);
  }

  void alpha(const AlphaProperty& item) {
    out.u8(item.blend ? 1 : 0);
    words({item.source_factor, item.destination_factor});
    out.u8(item.test ? 1 : 0);
    out.u32(item.comparison);
    out.u8(item.reference);
  }

  void fog(const FogProperty& item) {
    words({item.selector, item.mode});
    color(item.color);
    out.f32x3({item.start, item.end, item.density});
  }

  void material(const MtlProperty& item) {
    words({item.mode, 0xFFFFFFFF});
    color(item.diffuse);
    out.zeros(9);
    color(item.emissive);
    for (const Controller* motion : item.color_motions) optional_object(motion);
  }

  void texture(const TexProperty& item) {
    out.u32(item.operation);
    if (present(item.name) && field(item.name)) bml::write_string(out, *item.name);
    words({item.address_u, item.address_v, item.min_filter, item.mag_filter, item.mip_filter, item.anisotropy});
    for (const Controller* motion : item.uv_motions) optional_object(motion);
    out.f32(item.opacity);
    optional_object(item.opacity_motion);
    optional_xml(item.xml);
  }

  void controller(const Controller& item) {
    words({0, item.cycle, 0, 0});
    out.f32(item.speed);
    words({item.phase, item.start, item.stop});
    if (item.keys && field(item.keys)) keys(*item.keys);
    if (item.morph_targets && field(item.morph_targets)) morph_targets(*item.morph_targets);
    if (item.type != Class::PRSTontroller) return;
    for (const KeyList* channel : {item.position, item.rotation, item.scale}) {
      if (present(channel) && field(channel)) keys(*channel);
    }
    for (const TimeRange& range : item.ranges) {
      const bool has_own = range.last > range.first;
      words({has_own ? range.first : item.start, has_own ? range.last : item.stop});
    }
  }

  void morph_targets(const std::vector<MorphTarget>& targets) {
    out.u32(targets.size());
    for (const MorphTarget& target : targets) {
      out.u16(std::max(target.positions.size(), target.uvs.size()));
      optional_array(target.positions);
      optional_array(target.normals);
      out.u8(0);
      optional_array(target.uvs);
      if (field(target.weight)) keys(*target.weight);
    }
  }

  void sequence(const Sequence& clip) {
    words({clip.range.first, clip.range.last, clip.length});
    if (clip.type == Class::PetSequence) out.u32(clip.motions.size());
    for (std::size_t i = 0; i < clip.motions.size(); ++i) {
      object(*clip.motions[i]);
      if (clip.type == Class::KartSequence) object(*clip.visibilities.at(i));
    }
    if (clip.type == Class::KartSequence) return;
    object(*clip.face);
    list(clip.pictures);
  }

  void key_value(KeyKind kind, vec4 value) {
    if (kind == KeyKind::number) return out.f32(value.x);
    if (kind == KeyKind::visibility) return out.u8(value.x != 0 ? 1 : 0);
    if (kind == KeyKind::integer) return out.u32(std::lround(value.x));
    if (kind == KeyKind::color)
      return color(std::bit_cast<Rgba>(glm::vec<4, std::uint8_t>(glm::round(value * 255.0F))));
    if (kind == KeyKind::rotation) out.f32(value.w);
    out.f32x3(value);
  }

  void keys(const KeyList& list) {
    out.u32(list.type);
    out.u32(list.keys.size());
    if (!list.axes.empty()) out.zeros(list.kind == KeyKind::rotation ? 20 : 16);
    for (const KeyList& axis : list.axes) keys(axis);
    for (const Key& key : list.keys) {
      out.u32(key.time);
      key_value(list.kind, key.value);
      if (list.type == kShaped) out.zeros(12);
      if (list.type != kCubic || list.kind == KeyKind::rotation) continue;
      key_value(list.kind, {key.slope_in, 0});
      key_value(list.kind, {key.slope_out, 0});
    }
  }

  void track(const TrackContainer& item) {
    bml::write_string(out, item.name);
    object(*item.scene);
    out.u32(item.objects.size());
    for (const TrackObject* child : item.objects) object(*child);
  }

  void track_object(const TrackObject& item) {
    bml::write_string(out, item.name);
    optional_xml(item.xml);
    if (item.type >= Class::ToDummy && item.type <= Class::ToMovableObject) {
      placement(item.placement);
      if (item.model) object(*item.model);
      if (item.type != Class::ToDummy) out.u32(item.ordinal);
    } else if (item.type == Class::ToBlackPlane) {
      out.bytes(raw_bytes(item.points));
      out.zeros(16);
    } else if (item.type == Class::ToMesh || item.type == Class::ToEventMesh) {
      short_list(item.indices);
      short_list(item.points);
      if (item.type == Class::ToEventMesh) bml::write_string(out, item.event);
    } else if (item.type == Class::ToMinimap) {
      out.f32x3({item.map_centre, item.map_scale});
      words({item.map_width, item.map_height, item.map_margin});
    } else if (item.type == Class::ToRoad) {
      out.u8(item.cyclic ? 1 : 0);
      out.u32(item.elements.size());
      for (const RoadElement& element : item.elements) {
        bml::write_string(out, element.name);
        list(element.points);
        list(element.gate);
        bml::write_string(out, element.tag);
        list(element.sides);
        list(element.frames);
      }
    }
  }

  const Document& source_;
  ByteView source_bytes_;
  std::map<const Object*, std::size_t> objects_;
  std::map<const void*, std::size_t> fields_;
};

}  // namespace

Bytes write(const Object& root) { return write(root, {}, {}); }

Bytes write(const Object& root, const Document& document, ByteView bytes) {
  Writer writer(document, bytes);
  writer.object(root);
  return writer.out.take();
}

}  // namespace paddock::one_s
