#include "paddock/pack/scene_tables.h"

#include <algorithm>
#include <cstring>
#include <map>

#include "paddock/base/error.h"
#include "paddock/pack/motion_tables.h"
#include "paddock/scene/pack_notes.h"
#include "paddock/scene/runtime_types.h"
#include "paddock/scene/world_faces.h"

namespace paddock {
namespace {

constexpr std::uint32_t flag_if(bool condition, std::uint32_t flag) { return condition ? flag : 0; }

class TableWriter : SceneTables {
 public:
  explicit TableWriter(const ClassifiedScene& classified) : classified_(classified), scene_(classified.scene) {}

  SceneTables write() {
    add(PDK_INFO,
        pdk_info{text(scene_.id), text(scene_.format), text(scene_.rule_set), text(classified_.classification.rule_set),
                 text(scene_.sky), attributes(attributes_with_notes(scene_)), scene_.unit, to_pdk(scene_.to_source)});
    add_nodes();
    for (const Material& material : scene_.materials) add_material(material);
    add_meshes_and_groups();
    add_gameplay();
    add_attachments();
    details = details_of(scene_);
    return std::move(*this);
  }

 private:
  /// For items that the runtime stores in a type of its own.
  template <class Item>
  pdk_range add_converted(int table, const std::vector<Item>& items) {
    const pdk_range range{count(table), static_cast<std::uint32_t>(items.size())};
    for (const Item& item : items) add(table, to_pdk(item));
    return range;
  }

  pdk_text text(const std::string& string) {
    const auto [known, is_new] = texts_.try_emplace(string, count(PDK_STRINGS));
    if (is_new) add_all(PDK_STRINGS, std::span(string.c_str(), string.size() + 1));
    return known->second;
  }

  pdk_range attributes(const Attributes& pairs) {
    const pdk_range range{count(PDK_ATTRIBUTES), static_cast<std::uint32_t>(pairs.size())};
    for (const auto& [name, value] : pairs) {
      add(PDK_ATTRIBUTES, pdk_attribute{text(name), text(value),
                                        static_cast<float>(std::clamp(parse_number(value).value_or(0), -1e38, 1e38))});
    }
    return range;
  }

  void add_nodes() {
    const std::vector<dmat4> world = world_matrices(scene_);
    for (const Node& node : scene_.nodes) {
      const auto& [translation, rotation, scale] = node.transform;
      add(PDK_NODES, pdk_node{text(node.name),
                              node.parent,
                              node.mesh,
                              flag_if(node.hidden, PDK_SOURCE_HIDDEN) | flag_if(node.solid, PDK_SOURCE_SOLID),
                              number_of(node.role),
                              attributes(attributes_with_notes(node)),
                              to_pdk(translation),
                              {rotation.x, rotation.y, rotation.z, rotation.w},
                              to_pdk(scale),
                              to_pdk(world[count(PDK_NODES)])});
    }
  }

  void add_material(const Material& m) {
    const std::uint32_t flags =
        flag_if(m.double_sided, PDK_DOUBLE_SIDED) | flag_if(m.unlit, PDK_UNLIT) | flag_if(m.additive, PDK_ADDITIVE) |
        flag_if(m.nearest, PDK_NEAREST) | flag_if(m.texture_missing, PDK_TEXTURE_MISSING) |
        flag_if(m.absent, PDK_ABSENT) | flag_if(m.texture_optional, PDK_TEXTURE_OPTIONAL) |
        flag_if(m.id.has_value(), PDK_HAS_ID) | flag_if(m.texture_id.has_value(), PDK_HAS_TEXTURE_ID);
    add(PDK_MATERIALS, pdk_material{text(m.name),
                                    text(m.texture),
                                    image(m.image),
                                    flags,
                                    number_of(m.alpha_mode),
                                    number_of(m.wrap_u),
                                    number_of(m.wrap_v),
                                    m.id.value_or(0),
                                    m.texture_id.value_or(0),
                                    attributes(attributes_with_notes(m)),
                                    {m.color.r, m.color.g, m.color.b, m.color.a},
                                    to_pdk(m.emissive),
                                    m.alpha_cutoff});
    if (!m.pbr) return;
    const PbrParameters& f = *m.pbr;
    PbrRecord record{count(PDK_MATERIALS) - 1, f.metallic,          f.roughness, f.normal_scale,
                     f.occlusion_strength,     f.emission_strength, {}};
    std::ranges::transform(f.maps, record.maps.begin(), [&](const MaterialMap& map) {
      return PbrRecord::Map{image(map.image), number_of(map.wrap_u), number_of(map.wrap_v),
                            map.uses_second_uvs ? 1U : 0U};
    });
    pbr_records.push_back(record);
  }

  std::uint32_t class_index(const std::string& name) {
    const auto [known, is_new] = classes_.try_emplace(name, count(PDK_CLASSES));
    if (is_new && add(PDK_CLASSES, text(name)) == PDK_MOST_CLASSES) {
      throw Error(fmt::format("{}: a pack holds at most {} material classes to a scene", scene_.id, PDK_MOST_CLASSES));
    }
    return known->second;
  }

  std::uint32_t verdict_index(const FaceGroup& group) {
    const Verdict& v = group.verdict;
    pdk_verdict record{flag_if(v.drawn, PDK_DRAWN) | flag_if(v.zero_area, PDK_ZERO_AREA),
                       v.is_water_sheet() ? std::uint32_t{PDK_WATER} : kTagBits.at(number_of(v.tag)),
                       class_index(v.material_class),
                       number_of(v.role),
                       text(attribute_or_empty(material_of(scene_, group).attributes, "surface")),
                       text(v.marker_kind)};
    const std::array reasons{&v.why_drawn, &v.why_solid, &v.why_class, &v.why_role};
    for (std::size_t i = 0; i < reasons.size(); ++i) {
      record.rules[i] = text(reasons[i]->rule);
      record.guesses |= flag_if(reasons[i]->guess, 1U << i);
    }
    const auto [known, is_new] =
        verdicts_.try_emplace(std::string(as_text(raw_bytes(std::span(&record, 1)))), count(PDK_VERDICTS));
    if (is_new) add(PDK_VERDICTS, record);
    return known->second;
  }

  void add_meshes_and_groups() {
    std::vector<std::uint32_t> first_primitive;
    for (const Mesh& mesh : scene_.meshes) {
      add(PDK_MESHES, pdk_mesh{text(mesh.name),
                               {first_primitive.emplace_back(count(PDK_PRIMITIVES)),
                                static_cast<std::uint32_t>(mesh.primitives.size())}});
      for (const Primitive& p : mesh.primitives) {
        add(PDK_PRIMITIVES,
            pdk_primitive{p.material, flag_if(p.hidden, PDK_SOURCE_HIDDEN), add_all(PDK_POSITIONS, p.positions),
                          add_all(PDK_FACES, p.faces), add_if_any(PDK_NORMALS, p.normals), add_if_any(PDK_UVS, p.uvs),
                          add_if_any(PDK_COLORS, p.colors)});
      }
    }
    // Built-in classes come first, so that their indices are the same in every scene.
    for (const std::string_view name : kBuiltInClasses) class_index(std::string(name));
    for (const FaceGroup& group : classified_.classification.groups) {
      add(PDK_GROUPS, pdk_group{group.node, first_primitive[scene_.nodes[group.node].mesh] + group.primitive,
                                verdict_index(group), add_all(PDK_GROUP_FACES, group.faces)});
    }
  }

  void add_gameplay() {
    for (const RoleFaces& trigger : faces_with_role(classified_, Role::trigger)) {
      const Bounds box = bounds_of(trigger.triangles);
      add(PDK_TRIGGERS, pdk_trigger{text(trigger.name),
                                    trigger.group->node,
                                    add_converted(PDK_FACETS, trigger.triangles),
                                    {to_pdk(box.min), to_pdk(box.max)}});
    }
    for (const Marker& marker : scene_.markers) {
      add(PDK_MARKERS, pdk_marker{text(marker.name), text(marker.kind), flag_if(marker.from_rules, PDK_FROM_RULES),
                                  attributes(marker.attributes), to_pdk(marker.pose)});
    }
    for (const Rail& rail : scene_.rails)
      add(PDK_RAILS,
          pdk_rail{text(rail.name), flag_if(rail.closed, PDK_CLOSED), add_all(PDK_RAIL_POINTS, rail.points)});
    if (const auto& course = scene_.course) {
      for (const Section& section : course->sections) {
        add(PDK_GATES,
            pdk_gate{text(section.name), text(section.tag), add_converted(PDK_FACETS, section.gate),
                     add_converted(PDK_POSES, section.line), add_all(PDK_LINKS, section.next), to_pdk(section.normal)});
      }
      add(PDK_COURSE,
          pdk_course{static_cast<std::uint32_t>(course->laps.value_or(0)), course->finish,
                     flag_if(course->from_rules, PDK_FROM_RULES) | flag_if(course->route_guessed, PDK_ROUTE_GUESSED),
                     add_converted(PDK_POSES, course->grid)});
    }
    if (const auto& fog = scene_.fog)
      add(PDK_FOG,
          pdk_fog{to_pdk(fog->color), static_cast<std::uint32_t>(fog->mode), fog->start, fog->end, fog->density});
    if (const auto& map = scene_.minimap)
      add(PDK_MINIMAP,
          pdk_minimap{image(map->image), map->width, map->height, map->centre.x, map->centre.y, map->scale});
    if (const auto& kart = scene_.kart)
      add(PDK_KART, pdk_kart{kart->half_width, kart->half_length, attributes(kart->parameters)});
  }

  void add_attachments() {
    std::vector<pdk_text> names;
    names.reserve(scene_.animations.size());
    for (const Animation& animation : scene_.animations) names.push_back(text(animation.name));
    add_motion_tables(scene_, names, *this);
    for (const Camera& c : scene_.cameras)
      add(PDK_CAMERAS, pdk_camera{c.node, c.vertical_fov, c.near_plane, c.far_plane});
    for (const Light& l : scene_.lights)
      add(PDK_LIGHTS, pdk_light{l.node, to_pdk(l.color), l.intensity, l.inner_cone, l.outer_cone});
    for (const Body& body : scene_.bodies)
      add(PDK_BODIES, pdk_body{body.node, number_of(body.shape), to_pdk(body.size), body.mass});
    for (const Joint& j : scene_.joints) {
      const std::uint32_t flags = flag_if(j.kind == JointKind::hinge, PDK_HINGE) |
                                  flag_if(j.low_limit.has_value(), PDK_HAS_LOW_LIMIT) |
                                  flag_if(j.high_limit.has_value(), PDK_HAS_HIGH_LIMIT);
      add(PDK_JOINTS, pdk_joint{text(j.name), flags, j.node1, j.node2, to_pdk(j.anchor), to_pdk(j.axis),
                                j.low_limit.value_or(0), j.high_limit.value_or(0)});
    }
  }

  const ClassifiedScene& classified_;
  const Scene& scene_;
  std::map<std::string, pdk_text> texts_;
  std::map<std::string, std::uint32_t> classes_;
  std::map<std::string, std::uint32_t> verdicts_;
};

/// The runtime's own code does it, so that a plain and a compressed pack load to the same bits, and so that what it
/// would refuse to load is refused now.
void verify_and_derive(SceneTables& result, const std::string& id, bool with_derived) {
  pdk_scene scene{};
  const std::unique_ptr<pdk_scene, decltype(&pdk_free_tables)> owner(&scene, pdk_free_tables);
  for (int table = 0; table < PDK_TABLE_COUNT; ++table) {
    const std::uint32_t stride = pdk_table_kinds[table].size;
    scene.tables[table] = {result.tables[table].data(),
                           static_cast<std::uint32_t>(result.tables[table].size() / stride), stride};
  }
  pdk_error error;
  if (const int table = pdk_verify_tables(&scene, static_cast<std::uint32_t>(result.images.size())); table >= 0)
    throw Error(fmt::format("{}: its table {} is past a limit of the runtime", id, pdk_table_kinds[table].type));
  if (!pdk_derive_geometry(&scene, &error) || (with_derived && !pdk_build_index(&scene, &error)))
    throw Error(fmt::format("{}: {}", id, error.message));
  for (int table = 0; with_derived && table < PDK_TABLE_COUNT; ++table) {
    const pdk_array& made = scene.tables[table];
    if (made.owned) result.tables[table] = to_bytes(ByteView(made.bytes, std::size_t{made.count} * made.stride));
  }
}

}  // namespace

SceneTables make_tables(const ClassifiedScene& classified, bool with_derived) {
  SceneTables result = TableWriter(classified).write();
  verify_and_derive(result, classified.scene.id, with_derived);
  return result;
}

}  // namespace paddock
