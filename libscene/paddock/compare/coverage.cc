// Every member of a Scene is named here, and a structured binding must name them all. So a new member stops the build
// until someone has decided how it is compared. Add it to the comparison, to the table of changes in
// tests/libscene/compare_test.cc, and only then to its line below. A member is compared unless a comment says why not.
#include "paddock/scene/verdict.h"

namespace paddock {
namespace {

// clang-format off
[[maybe_unused]] void account_for_scene(const ClassifiedScene& classified) {
  [[maybe_unused]] const auto& [scene, classification] = classified;
  // `id`, `format`, `rule_set`, `file`, `warnings` and `provenance` say where it came from, and not what it is.
  // So do `facts` and the last three: they count through the verdicts, or follow from the game.
  [[maybe_unused]] const auto& [id, kind, format, rule_set, sky, file, to_source, unit, nodes, meshes, materials,
                                animations, cameras, lights, bodies, joints, markers, rails, course, fog, minimap, kart,
                                attributes, warnings, provenance, facts, menu, extras, credits, game, classified_by, stated_slope_limit] = scene;
  [[maybe_unused]] const auto& [rail_name, points, closed] = rails[0];
  [[maybe_unused]] const auto& [title, theme, mode, difficulty] = menu;
  // So do `rules` and the reasons.
  [[maybe_unused]] const auto& [rules, groups, slope_limit] = classification;
  [[maybe_unused]] const auto& [node, primitive, verdict, faces] = groups[0];
  [[maybe_unused]] const auto& [drawn, tag, zero_area, role, material_class, marker_kind, why_drawn, why_solid,
                                why_class, why_role] = verdict;
}

[[maybe_unused]] void account_for_node(const Node& node) {
  // `parent` and `transform` count by where they put it. `hidden`, `solid`, `role` and `file` count through the verdicts.
  [[maybe_unused]] const auto& [name, parent, transform, mesh, hidden, solid, role, attributes, dormant, billboard,
                                file, extras] = node;
  [[maybe_unused]] const auto& [translation, rotation, scale] = transform;
}

[[maybe_unused]] void account_for_mesh(const Mesh& mesh) {
  // Meshes are shared and split as a format needs, so `name` is layout.
  [[maybe_unused]] const auto& [name, primitives, bones, weights, extras] = mesh;
  // `hidden` counts through the verdicts. A bent still follows from the bind pose, the weights and the bones.
  [[maybe_unused]] const auto& [material, hidden, positions, normals, uvs, colors, faces, second_uvs, influences, morphs,
                                bind_positions, bind_normals, tangents] = primitives[0];
  [[maybe_unused]] const auto& [followed_bones, bone_weights] = influences[0];
  [[maybe_unused]] const auto& [morph_positions, morph_normals, morph_uvs] = morphs[0];
  [[maybe_unused]] const auto& [node, inverse_bind] = bones[0];
}

[[maybe_unused]] void account_for_material(const Material& material) {
  // `texture_unreadable` and `texture_optional` only say why a texture is missing. `statement` counts through the verdicts.
  [[maybe_unused]] const auto& [name, id, absent, color, emissive, alpha_mode, alpha_cutoff, additive, double_sided,
                                unlit, texture, texture_id, texture_missing, texture_unreadable, texture_optional, image,
                                wrap_u, wrap_v, nearest, attributes, pbr, uv, frames, statement, min_filter, extras] = material;
  [[maybe_unused]] const auto& [metallic, roughness, normal_scale, occlusion_strength, emission_strength, maps] = *pbr;
  [[maybe_unused]] const auto& [map_image, map_wrap_u, map_wrap_v, uses_second_uvs, map_nearest, map_min_filter] = maps[0];
  [[maybe_unused]] const auto& [offset, scale, rotation] = uv;
  // A picture is its pixels. The rest is the form in which they are kept.
  [[maybe_unused]] const auto& [image_name, alpha, pixels, file, is_jpeg, fingerprint] = *image;
}

[[maybe_unused]] void account_for_animation(const Animation& animation) {
  // Animations that always play only group their channels, so `name` and `extras` count for a clip alone.
  // `spline` counts through the keys that sample it.
  [[maybe_unused]] const auto& [name, loops, channels, is_clip, extras] = animation;
  [[maybe_unused]] const auto& [target, path, step, times, values, morph, spline] = channels[0];
}

[[maybe_unused]] void account_for_attachments(const Camera& camera, const Light& light, const Body& body, const Joint& joint) {
  [[maybe_unused]] const auto& [camera_node, vertical_fov, near_plane, far_plane, aspect] = camera;
  [[maybe_unused]] const auto& [light_node, color, intensity, inner_cone, outer_cone, range] = light;
  [[maybe_unused]] const auto& [body_node, shape, size, mass] = body;
  [[maybe_unused]] const auto& [name, kind, node1, node2, anchor, axis, low_limit, high_limit] = joint;
}

[[maybe_unused]] void account_for_course(const Course& course) {
  // `from_rules` and `grid_search` say how the gates and the grid came to be as they are.
  [[maybe_unused]] const auto& [sections, finish, laps, grid, route_guessed, from_rules, grid_search] = course;
  // So does `line_floats` of the line. `number` only puts the gates in order.
  [[maybe_unused]] const auto& [name, tag, gate, normal, line, next, number, line_floats] = sections[0];
  [[maybe_unused]] const auto& [position, forward, up] = line[0];
}

[[maybe_unused]] void account_for_settings(const Marker& marker, const Fog& fog, const Minimap& minimap, const Kart& kart) {
  // `from_rules` says where it came from.
  [[maybe_unused]] const auto& [name, kind, pose, attributes, from_rules, extras] = marker;
  [[maybe_unused]] const auto& [color, mode, start, end, density] = fog;
  [[maybe_unused]] const auto& [centre, scale, width, height, image] = minimap;
  [[maybe_unused]] const auto& [half_width, half_length, parameters] = kart;
}
// clang-format on

}  // namespace
}  // namespace paddock
