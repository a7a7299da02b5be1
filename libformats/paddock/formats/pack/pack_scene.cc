#include <algorithm>

#include "paddock/base/error.h"
#include "paddock/formats/pack/pack_file.h"
#include "paddock/formats/pack/pack_motion.h"
#include "paddock/import/importer.h"
#include "paddock/io/cursor.h"
#include "paddock/scene/pack_details.h"
#include "paddock/scene/pack_notes.h"
#include "paddock/scene/pbr_record.h"
#include "paddock/scene/runtime_types.h"

namespace paddock::pack {
namespace {

template <class T>
std::optional<T> value_if(std::uint32_t flag, T value) {
  return flag != 0 ? std::optional(value) : std::nullopt;
}

/// `count` values of the Scene's type from one of the runtime's arrays, which may be absent.
template <class T>
std::vector<T> copy_of(const void* values, std::size_t count) {
  const auto* first = static_cast<const T*>(values);
  return values ? std::vector<T>(first, first + count) : std::vector<T>();
}

class SceneReader {
 public:
  explicit SceneReader(Importer& importer)
      : importer_(importer),
        scene_(importer.scene()),
        file_(shared_pack(importer.file())),
        from_(file_->scene(std::stoul(importer.part()))) {}

  void read() {
    const pdk_info& info = *pdk_get_info(from_);
    scene_.format = text(info.format);
    scene_.rule_set = text(info.default_rules);
    scene_.unit = info.unit;
    scene_.to_source = from_pdk(info.to_source);
    scene_.attributes = attributes(info.attributes);
    scene_.nodes = all(PDK_NODES, pdk_node_at, [&](const pdk_node& n) {
      return Node{text(n.name),
                  n.parent,
                  {from_pdk(n.translation), quat(n.rotation[3], n.rotation[0], n.rotation[1], n.rotation[2]),
                   from_pdk(n.scale)},
                  n.mesh,
                  (n.flags & PDK_SOURCE_HIDDEN) != 0,
                  (n.flags & PDK_SOURCE_SOLID) != 0,
                  static_cast<Role>(n.role),
                  attributes(n.attributes)};
    });
    scene_.meshes = all(PDK_MESHES, pdk_mesh_at, [&](const pdk_mesh& stored) { return mesh(stored); });
    for (Index i = 0; i < pdk_count(from_, PDK_MATERIALS); ++i) add_material(*pdk_material_at(from_, i));
    read_pbr_records();
    read_gameplay();
    read_attachments();
    read_details();
    take_notes(scene_, from_);
    for (Node& node : scene_.nodes) take_notes(node);
    for (Material& material : scene_.materials) take_notes(material);
    importer_.set_classification(
        {text(info.rules), all(PDK_GROUPS, pdk_group_at, [&](const pdk_group& stored) { return group(stored); })});
  }

 private:
  template <class Record, class Convert>
  auto some(pdk_range range, const Record* (*record_at)(const pdk_scene*, std::uint32_t), const Convert& convert) {
    std::vector<std::invoke_result_t<Convert, const Record&>> items;
    for (std::uint32_t i = 0; i < range.count; ++i) items.push_back(convert(*record_at(from_, range.first + i)));
    return items;
  }

  template <class Record, class Convert>
  std::vector<std::invoke_result_t<Convert, const Record&>> all(
      pdk_table table, const Record* (*record_at)(const pdk_scene*, std::uint32_t), const Convert& convert) {
    return some({0, pdk_count(from_, table)}, record_at, convert);
  }

  /// Records share their strings, and copies of them could otherwise fill any memory.
  std::string copied(std::string_view string) {
    if ((text_bytes_ += sizeof(std::string) + string.size()) > limits::kDecodedBytes) {
      throw Error(file_->name(), fmt::format("its names are past the limit of {} MiB", limits::kDecodedBytes >> 20));
    }
    return repair_utf8(string);
  }
  std::string text(pdk_text offset) { return copied(pdk_string(from_, offset)); }

  Attributes attributes(pdk_range range) {
    return some(range, pdk_attribute_at,
                [&](const pdk_attribute& pair) { return std::pair(text(pair.name), text(pair.value)); });
  }

  ImageJob image_job(std::uint32_t index) const {
    return {fmt::format("{}#{}#{}", file_->name(), importer_.file().index, index),
            repair_utf8(pdk_image_name(file_->pack(), index)),
            [file = file_, index] { return Picture{file->image(index)}; }};
  }

  Mesh mesh(const pdk_mesh& stored) {
    Mesh result{text(stored.name)};
    for (Index i = stored.primitives.first; result.primitives.size() < stored.primitives.count; ++i) {
      pdk_geometry g;
      pdk_get_geometry(from_, i, &g);
      const pdk_primitive& primitive = *pdk_primitive_at(from_, i);
      if ((vertices_ += g.vertex_count + g.face_count) > limits::kVertices + limits::kTriangles)
        throw Error(file_->name(), "a scene is past the limit on size");
      result.primitives.push_back({primitive.material, (primitive.flags & PDK_SOURCE_HIDDEN) != 0,
                                   copy_of<vec3>(g.positions, g.vertex_count), copy_of<vec3>(g.normals, g.vertex_count),
                                   copy_of<vec2>(g.uvs, g.vertex_count), copy_of<Rgba>(g.colors, g.vertex_count),
                                   copy_of<Face>(g.indices, g.face_count)});
    }
    return result;
  }

  void add_material(const pdk_material& m) {
    const auto has = [&](std::uint32_t flag) { return (m.flags & flag) != 0; };
    const Index index =
        append(scene_.materials, Material{.name = text(m.name),
                                          .id = value_if(m.flags & PDK_HAS_ID, m.id),
                                          .absent = has(PDK_ABSENT),
                                          .color = {m.color[0], m.color[1], m.color[2], m.color[3]},
                                          .emissive = from_pdk(m.emissive),
                                          .alpha_mode = static_cast<AlphaMode>(m.alpha_mode),
                                          .alpha_cutoff = m.alpha_cutoff,
                                          .additive = has(PDK_ADDITIVE),
                                          .double_sided = has(PDK_DOUBLE_SIDED),
                                          .unlit = has(PDK_UNLIT),
                                          .texture = text(m.texture),
                                          .texture_id = value_if(m.flags & PDK_HAS_TEXTURE_ID, m.texture_id),
                                          .texture_optional = has(PDK_TEXTURE_OPTIONAL),
                                          .wrap_u = static_cast<Wrap>(m.wrap_u),
                                          .wrap_v = static_cast<Wrap>(m.wrap_v),
                                          .nearest = has(PDK_NEAREST),
                                          .attributes = attributes(m.attributes)});
    if (has(PDK_TEXTURE_MISSING)) {
      importer_.set_texture(index, std::nullopt);
    } else if (m.image != PDK_NONE) {
      importer_.set_texture(index, image_job(m.image));
    }
  }

  template <class Record>
  std::vector<Record> records(const char* type) const {
    const Bytes bytes = file_->records(type, std::stoul(importer_.part()), sizeof(Record));
    return Cursor({}, bytes).array<Record>(bytes.size() / sizeof(Record), "records");
  }

  void read_pbr_records() {
    const auto damaged = [&](const char* type) {
      return Error(file_->name(), fmt::format("section {}: a record is out of range", type));
    };
    for (const PbrRecord& record : records<PbrRecord>(kPbrSection)) {
      if (record.material >= scene_.materials.size()) throw damaged(kPbrSection);
      PbrParameters& pbr = scene_.materials[record.material].pbr.emplace(PbrParameters{
          record.metallic, record.roughness, record.normal_scale, record.occlusion_strength, record.emission_strength});
      for (std::size_t kind = 0; kind < kMapKinds; ++kind) {
        const PbrRecord::Map& map = record.maps[kind];
        if (std::max(map.wrap_u, map.wrap_v) > PDK_CLAMP ||
            (map.image != PDK_NONE && map.image >= pdk_image_count(file_->pack())))
          throw damaged(kPbrSection);
        pbr.maps[kind] = {nullptr, static_cast<Wrap>(map.wrap_u), static_cast<Wrap>(map.wrap_v), map.uv_set != 0,
                          scene_.materials[record.material].nearest};
        if (map.image != PDK_NONE) importer_.set_map(record.material, static_cast<MapKind>(kind), image_job(map.image));
      }
    }
  }

  void read_details() {
    const PackDetails details{records<DetailRecord>(kDetailSection),
                              file_->records(kDetailBytesSection, std::stoul(importer_.part()), 1)};
    try {
      apply_details(details, scene_);
    } catch (const Error& error) {
      throw Error(file_->name(), error.cause());
    }
  }

  FaceGroup group(const pdk_group& stored) {
    const pdk_verdict& v = *pdk_verdict_at(from_, stored.verdict);
    const auto reason = [&](int i) { return Reason{text(v.rules[i]), (v.guesses >> i & 1) != 0}; };
    const auto tag = static_cast<Tag>((std::ranges::find(kTagBits, v.tag) - kTagBits.begin()) % kTagBits.size());
    return {stored.node,
            stored.primitive - pdk_mesh_at(from_, pdk_node_at(from_, stored.node)->mesh)->primitives.first,
            {(v.flags & PDK_DRAWN) != 0, tag, (v.flags & PDK_ZERO_AREA) != 0, static_cast<Role>(v.role),
             copied(pdk_class_name(from_, v.material_class)), text(v.marker_kind), reason(0), reason(1), reason(2),
             reason(3)},
            copy_of<Index>(pdk_group_faces(from_, groups_read_++), stored.faces.count)};
  }

  void read_gameplay() {
    const auto poses = [&](pdk_range range) {
      return some(range, pdk_pose_at, [](const pdk_pose& pose) { return from_pdk(pose); });
    };
    scene_.markers = all(PDK_MARKERS, pdk_marker_at, [&](const pdk_marker& m) {
      return Marker{text(m.name), text(m.kind), from_pdk(m.pose), attributes(m.attributes),
                    (m.flags & PDK_FROM_RULES) != 0};
    });
    scene_.rails = all(PDK_RAILS, pdk_rail_at, [&](const pdk_rail& rail) {
      return Rail{text(rail.name), copy_of<vec3>(pdk_rail_point_at(from_, rail.points.first), rail.points.count),
                  (rail.flags & PDK_CLOSED) != 0};
    });

    const auto section = [&](const pdk_gate& gate) {
      Section result{text(gate.name), text(gate.tag),
                     some(gate.facets, pdk_facet_at, [](const pdk_facet& f) { return from_pdk(f.corners); }),
                     from_pdk(gate.normal), poses(gate.line)};
      for (Index i = 0; i < gate.next.count; ++i) result.next.push_back(pdk_link_at(from_, gate.next.first + i));
      return result;
    };
    if (const pdk_course* c = pdk_get_course(from_)) {
      scene_.course = {all(PDK_GATES, pdk_gate_at, section),         c->finish,
                       value_if(c->laps, static_cast<int>(c->laps)), poses(c->grid),
                       (c->flags & PDK_ROUTE_GUESSED) != 0,          (c->flags & PDK_FROM_RULES) != 0};
    }
    if (const pdk_fog* fog = pdk_get_fog(from_))
      scene_.fog = {from_pdk(fog->color), static_cast<int>(fog->mode), fog->start, fog->end, fog->density};
    if (const pdk_kart* kart = pdk_get_kart(from_))
      scene_.kart = {kart->half_width, kart->half_length, attributes(kart->parameters)};
    if (const pdk_minimap* map = pdk_get_minimap(from_)) {
      scene_.minimap = {{map->centre_x, map->centre_z}, map->scale, map->width, map->height};
      if (map->image != PDK_NONE) importer_.set_minimap_image(image_job(map->image));
    }
  }

  void read_attachments() {
    scene_.animations = all(PDK_ANIMATIONS, pdk_animation_at, [&](const pdk_animation& a) {
      return Animation{text(a.name), a.loops != 0};
    });
    read_motion(from_, importer_, [&](std::uint32_t image) { return image_job(image); });
    scene_.cameras = all(PDK_CAMERAS, pdk_camera_at, [](const pdk_camera& c) {
      return Camera{c.node, c.vertical_fov, c.near_plane, c.far_plane};
    });
    scene_.lights = all(PDK_LIGHTS, pdk_light_at, [](const pdk_light& l) {
      return Light{l.node, from_pdk(l.color), l.intensity, l.inner_cone, l.outer_cone};
    });
    scene_.bodies = all(PDK_BODIES, pdk_body_at, [](const pdk_body& b) {
      return Body{b.node, static_cast<BodyShape>(b.shape), from_pdk(b.size), b.mass};
    });
    scene_.joints = all(PDK_JOINTS, pdk_joint_at, [&](const pdk_joint& j) {
      return Joint{text(j.name),
                   j.flags & PDK_HINGE ? JointKind::hinge : JointKind::ball,
                   j.node1,
                   j.node2,
                   from_pdk(j.anchor),
                   from_pdk(j.axis),
                   value_if(j.flags & PDK_HAS_LOW_LIMIT, j.low_limit),
                   value_if(j.flags & PDK_HAS_HIGH_LIMIT, j.high_limit)};
    });
  }

  Importer& importer_;
  Scene& scene_;
  std::shared_ptr<const PackFile> file_;
  pdk::Scene from_;
  std::size_t text_bytes_ = 0;
  std::size_t vertices_ = 0;
  Index groups_read_ = 0;
};

}  // namespace

void import_scene(Importer& importer) { SceneReader(importer).read(); }

}  // namespace paddock::pack
