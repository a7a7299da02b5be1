#include "paddock/compare/compare.h"

#include "paddock/classify/classify.h"
#include "paddock/images/image_file.h"
#include "paddock/passes/shapes.h"
#include "paddock/scene/transform.h"
#include "paddock/scene/validate.h"
#include "support/odd_game.h"

namespace paddock::test {
namespace {

ImagePtr picture(std::uint8_t seed) {
  const Pixels pixels = patterned_pixels(seed);
  return std::make_shared<Image>(Image{.name = "bark", .pixels = pixels, .fingerprint = fingerprint_of(pixels)});
}

enum Nodes : Index { kHill, kTree, kFlag, kArm, kHand, kSleeve, kLamp };
enum Materials : Index { kBark, kGlass };

Primitive box_with_everything(Index material) {
  Primitive box = box_shape({2, 3, 4});
  box.material = material;
  box.colors.assign(box.positions.size(), {200, 100, 50, 255});
  box.second_uvs = box.uvs;
  box.tangents.assign(box.positions.size(), {1, 0, 0, 1});
  return box;
}

Section gate_at(float z, Index next) {
  const Triangle triangle{vec3(-5, 0, z), vec3(5, 0, z), vec3(0, 5, z)};
  return {.name = "g", .gate = {triangle}, .line = {{{0, 0, z}}, {{0, 0, z + 5}}}, .next = {next}};
}

/// Each member has a value that matters.
Scene scene_with_everything() {
  Scene scene{.id = "all", .kind = SceneKind::track, .rule_set = "level", .sky = "day"};
  PbrParameters pbr;
  pbr.maps[0].image = pbr.maps[1].image = picture(2);
  scene.materials = {{.name = "bark",
                      .id = 1,
                      .alpha_mode = AlphaMode::mask,
                      .texture = "bark",
                      .image = picture(1),
                      .pbr = pbr,
                      .frames = {picture(3)}},
                     {.name = "glass", .alpha_mode = AlphaMode::blend}};

  Primitive cloth = box_with_everything(kGlass), sleeve = cloth;
  const std::size_t vertices = cloth.positions.size();
  cloth.morphs = {{std::vector(vertices, vec3(0, 1, 0)), std::vector(vertices, vec3(0))}};
  sleeve.influences.assign(vertices, {{0, 1, 0, 0}, {0.5F, 0.5F, 0, 0}});
  scene.meshes = {{"tree", {box_with_everything(kBark)}},
                  {"flag", {cloth}, {}, {0}},
                  {"sleeve", {sleeve}, {{kArm, glm::translate(dmat4(1), {0, -9, 0})}, {kHand, dmat4(1)}}}};
  scene.nodes = {{.name = "hill", .transform = {{10, 0, 0}}},
                 {.name = "tree", .parent = kHill, .transform = {{0, 2, 0}}, .mesh = 0},
                 {.name = "flag", .transform = {{20, 0, 0}}, .mesh = 1},
                 {.name = "arm", .transform = {{0, 9, 0}}},
                 {.name = "hand"},
                 {.name = "sleeve", .mesh = 2},
                 {.name = "lamp", .transform = {{0, 30, 0}}}};
  scene.animations = {
      {"always", true, {{kFlag, ChannelPath::translation, false, {0, 1}, {{20, 0, 0, 0}, {25, 0, 0, 0}}}}},
      {"wave", true, {{kArm, ChannelPath::scale, false, {0, 1}, {vec4(1), vec4(2)}}}, true}};
  scene.cameras = {{kLamp}};
  scene.lights = {{kLamp}};
  scene.bodies = {{kArm}, {kHand}};
  scene.joints = {{"wrist", JointKind::hinge, kArm, kHand}};
  scene.markers = {{"gift", "item_box", {{1, 2, 3}}}};
  scene.rails = {{"bar", {{0, 1, 0}, {0, 1, 5}}}};
  scene.course = Course{{gate_at(0, 1), gate_at(10, 2), gate_at(20, 0)}, 0, 3, {Pose()}};
  scene.fog = Fog{vec3(0.5F), 3, 10, 90};
  scene.minimap = Minimap{{1, 2}, 0.5F, 256, 256, picture(4)};
  scene.kart = Kart{1, 2, {{"Mass", "100"}}};
  scene.menu.title = "Everything";
  return scene;
}

ClassifiedScene classified(Scene scene) {
  validate(scene);
  Classification classification = classify(scene, builtin_rules(scene.rule_set));
  return {std::move(scene), std::move(classification)};
}

std::string lines_of(const Differences& differences) {
  std::string lines;
  for (const Difference& difference : differences) lines += text_of(difference) + "\n";
  return lines;
}

std::string differences_after(const std::function<void(Scene&)>& edit) {
  Scene scene = scene_with_everything();
  edit(scene);
  return lines_of(compare(classified(scene_with_everything()), classified(scene)));
}

Primitive& tree_of(Scene& scene) { return scene.meshes[0].primitives[0]; }
Morph& morph_of(Scene& scene) { return scene.meshes[1].primitives[0].morphs[0]; }
Material& bark_of(Scene& scene) { return scene.materials[kBark]; }
PbrParameters& pbr_of(Scene& scene) { return bark_of(scene).pbr.value(); }
Channel& slide_of(Scene& scene) { return scene.animations[0].channels[0]; }
Section& gate_of(Scene& scene) { return scene.course.value().sections[1]; }

void animate(Scene& scene, Index target, ChannelPath path, vec4 first, vec4 last) {
  const bool steps = path == ChannelPath::visibility || path == ChannelPath::frame;
  scene.animations[0].channels.push_back({target, path, steps, {0, 0.5F, 1}, {first, last, last}});
}

struct Alteration {
  const char* named;  ///< A part of the line that must come of it.
  void (*apply)(Scene&);
};

#define ALTER(named, ...)                \
  Alteration {                           \
    named, [](Scene& s) { __VA_ARGS__; } \
  }

// clang-format off
const std::array kAlterations{
    ALTER("scene: kind track -> sky", s.kind = SceneKind::sky),
    ALTER("scene: sky", s.sky = "night"),
    ALTER("scene: title", s.menu.title = "All"),
    ALTER("scene: theme", s.menu.theme = "Hills"),
    ALTER("scene: mode", s.menu.mode = "item"),
    ALTER("scene: difficulty", s.menu.difficulty = 2),
    ALTER("scene: axes", s.to_source[0][0] = -1),
    ALTER("scene: unit 1 -> 2", s.unit = 2),
    ALTER("weather", s.attributes = {{"weather", "rain"}}),

    ALTER("object \"oak\": name", s.nodes[kTree].name = "oak"),
    ALTER("object \"tree\": position", s.nodes[kTree].parent = kNoIndex),
    ALTER("object \"tree\": position", s.nodes[kHill].transform.translation.x += 0.01F),
    ALTER("object \"tree\": rotation", s.nodes[kTree].transform.rotation = glm::angleAxis(0.01F, kUp)),
    ALTER("object \"tree\": scale", s.nodes[kTree].transform.scale.y = 1.01F),
    ALTER("\"tree\"", s.nodes[kTree].mesh = kNoIndex),
    ALTER("object \"bush\": added", s.nodes.push_back({.name = "bush", .mesh = 0})),
    ALTER("object \"tree\": drawn", s.nodes[kTree].hidden = true),
    ALTER("object \"tree\": role", s.nodes[kTree].role = Role::trigger),
    ALTER("age", s.nodes[kTree].attributes = {{"age", "9"}}),
    ALTER("object \"tree\": visibility", s.nodes[kHill].dormant = true),
    ALTER("object \"tree\": billboard", s.nodes[kHill].billboard = Billboard::upright),

    ALTER("object \"tree\": material bark -> glass", tree_of(s).material = kGlass),
    ALTER("object \"tree\": drawn", tree_of(s).hidden = true),
    ALTER("object \"tree\": shape", tree_of(s).positions[0].x += 0.01F),
    ALTER("object \"tree\": shape", tree_of(s).faces.pop_back()),
    ALTER("object \"tree\": shape", std::swap(tree_of(s).faces[0][0], tree_of(s).faces[0][1])),
    ALTER("object \"tree\": normals", tree_of(s).normals[0] *= -1),
    ALTER("object \"tree\": UVs", tree_of(s).uvs[0].x += 0.01F),
    ALTER("object \"tree\": second UVs", tree_of(s).second_uvs[0].x += 0.01F),
    ALTER("object \"tree\": vertex colours", tree_of(s).colors[0][1] += 5),
    ALTER("object \"tree\": vertex colours", tree_of(s).colors.clear()),
    ALTER("object \"flag\": morph targets", morph_of(s).positions[0].x = 1),
    ALTER("object \"flag\": morph targets", morph_of(s).normals[0].x = 1),
    ALTER("object \"flag\": morph targets", morph_of(s).uvs.assign(morph_of(s).positions.size(), vec2(1))),
    ALTER("object \"flag\": weight of a morph", s.meshes[1].weights[0] = 0.5F),
    ALTER("object \"sleeve\": bone weights", s.meshes[2].primitives[0].influences[0].weights = {0.9F, 0.1F, 0, 0}),
    ALTER("object \"sleeve\": bone weights", s.meshes[2].primitives[0].influences[0].bones = {}),
    ALTER("object \"sleeve\": bone weights", s.meshes[2].bones[1].node = kLamp),
    ALTER("object \"sleeve\": bind pose", s.meshes[2].bones[1].inverse_bind[3].x = 1),

    ALTER("object \"tree\": material bark -> cork", bark_of(s).name = "cork"),
    ALTER("material \"bark\": id", bark_of(s).id = 2),
    ALTER("material \"bark\": stands in", bark_of(s).absent = true),
    ALTER("material \"bark\": colour", bark_of(s).color.g = 0.9F),
    ALTER("material \"glass\": opacity", s.materials[kGlass].color.a = 0.9F),
    ALTER("material \"bark\": emission", bark_of(s).emissive.r = 0.1F),
    ALTER("material \"bark\": alpha mode", bark_of(s).alpha_mode = AlphaMode::blend),
    ALTER("material \"bark\": cut-off 0.5 -> 0.9", bark_of(s).alpha_cutoff = 0.9F),
    ALTER("material \"glass\": additive", s.materials[kGlass].additive = true),
    ALTER("material \"bark\": double-sided", bark_of(s).double_sided = true),
    ALTER("material \"bark\": unlit", bark_of(s).unlit = true),
    ALTER("material \"bark\": texture", bark_of(s).texture = "moss"),
    ALTER("material \"bark\": texture id", bark_of(s).texture_id = 5),
    ALTER("picture \"bark\": removed", bark_of(s).texture_missing = true),
    ALTER("picture \"bark\": texels", bark_of(s).image = picture(9)),
    ALTER("material \"bark\": wrap in u", bark_of(s).wrap_u = Wrap::clamp),
    ALTER("material \"bark\": wrap in v", bark_of(s).wrap_v = Wrap::mirror),
    ALTER("material \"bark\": filter", bark_of(s).nearest = true),
    ALTER("sound", bark_of(s).attributes = {{"sound", "creak"}}),
    ALTER("material \"bark\": texture offset", bark_of(s).uv.offset.x = 0.5F),
    ALTER("material \"bark\": texture scale", bark_of(s).uv.scale.y = 2),
    ALTER("material \"bark\": texture rotation", bark_of(s).uv.rotation = 1),
    ALTER("texels of frame 1", bark_of(s).frames[0] = picture(9)),
    ALTER("metallic", pbr_of(s).metallic = 1),
    ALTER("roughness", pbr_of(s).roughness = 0),
    ALTER("normal scale", pbr_of(s).normal_scale = 2),
    ALTER("occlusion strength", pbr_of(s).occlusion_strength = 0),
    ALTER("emission strength", pbr_of(s).emission_strength = 2),
    ALTER("normal map's texels", pbr_of(s).maps[1].image = picture(9)),
    ALTER("map's wrap in u", pbr_of(s).maps[0].wrap_u = Wrap::clamp),
    ALTER("map's wrap in v", pbr_of(s).maps[0].wrap_v = Wrap::clamp),
    ALTER("uses the second UVs", pbr_of(s).maps[0].uses_second_uvs = true),

    ALTER("object \"flag\": motion differs", s.animations[0].loops = false),
    ALTER("object \"flag\": motion is gone", s.animations[0].is_clip = true),
    ALTER("object \"flag\": motion differs", slide_of(s).step = true),
    ALTER("object \"flag\": motion differs", slide_of(s).times[1] = 1.1F),
    ALTER("object \"flag\": motion differs", slide_of(s).values[1].y = 0.1F),
    ALTER("object \"tree\": motion is new", animate(s, kHill, ChannelPath::rotation, {0, 0, 0, 1}, {0, 1, 0, 0})),
    ALTER("object \"tree\": visibility", animate(s, kHill, ChannelPath::visibility, vec4(1), vec4(0))),
    ALTER("object \"flag\": morphs", animate(s, 1, ChannelPath::weight, vec4(0), vec4(1))),
    ALTER("texture offset is animated", animate(s, kBark, ChannelPath::uv_offset, vec4(0), vec4(1))),
    ALTER("texture scale is animated", animate(s, kBark, ChannelPath::uv_scale, vec4(1), vec4(2))),
    ALTER("texture rotation is animated", animate(s, kBark, ChannelPath::uv_rotation, vec4(0), vec4(1))),
    ALTER("colour is animated", animate(s, kGlass, ChannelPath::color, vec4(1), vec4(0))),
    ALTER("frame is animated", animate(s, kBark, ChannelPath::frame, vec4(0), vec4(1))),
    ALTER("clip \"bow\": added", s.animations[1].name = "bow"),
    ALTER("clip \"wave\": loops", s.animations[1].loops = false),
    ALTER("in the clip \"wave\"", s.animations[1].channels[0].values[1] = vec4(3)),

    ALTER("camera \"lamp\": removed", s.cameras[0].node = kHand),
    ALTER("field of view", s.cameras[0].vertical_fov = 1),
    ALTER("near plane", s.cameras[0].near_plane = 1),
    ALTER("aspect", s.cameras[0].aspect = 2),
    ALTER("range", s.lights[0].range = 2),
    ALTER("scene: extras", s.extras = "{}"),
    ALTER("scene: credits", s.credits = "{}"),
    ALTER("object \"tree\": extras", s.nodes[kTree].extras = "{}"),
    ALTER("object \"tree\": extras of its mesh", s.meshes[0].extras = "{}"),
    ALTER("material \"bark\": extras", bark_of(s).extras = "{}"),
    ALTER("marker \"gift\": extras", s.markers[0].extras = "{}"),
    ALTER("clip \"wave\": extras", s.animations[1].extras = "{}"),
    ALTER("when shrunk", bark_of(s).min_filter = MinFilter::linear),
    ALTER("map's filter", pbr_of(s).maps[0].nearest = true),
    ALTER("map's filter", pbr_of(s).maps[0].min_filter = MinFilter::linear),
    ALTER("object \"tree\": tangents", tree_of(s).tangents[0].w = -1),
    ALTER("far plane", s.cameras[0].far_plane = 100),
    ALTER("light \"hand\": added", s.lights[0].node = kHand),
    ALTER("light \"lamp\": colour", s.lights[0].color.b = 0),
    ALTER("intensity", s.lights[0].intensity = 2),
    ALTER("outer cone", s.lights[0].outer_cone = 1),
    ALTER("inner cone", s.lights[0].outer_cone = 1; s.lights[0].inner_cone = 0.5F),
    ALTER("body \"lamp\": added", s.bodies.push_back({kLamp})),
    ALTER("body \"arm\": shape", s.bodies[0].shape = BodyShape::sphere),
    ALTER("body \"arm\": size", s.bodies[0].size.x = 2),
    ALTER("body \"arm\": mass", s.bodies[0].mass = 2),
    ALTER("joint \"knee\": added", s.joints[0].name = "knee"),
    ALTER("joint \"wrist\": kind", s.joints[0].kind = JointKind::ball),
    ALTER("first body", std::swap(s.joints[0].node1, s.joints[0].node2)),
    ALTER("second body", std::swap(s.joints[0].node1, s.joints[0].node2)),
    ALTER("anchor", s.joints[0].anchor.y = 1),
    ALTER("axis", s.joints[0].axis = kUp),
    ALTER("low limit", s.joints[0].low_limit = -5),
    ALTER("high limit", s.joints[0].high_limit = 5),

    ALTER("item_box marker \"prize\": name", s.markers[0].name = "prize"),
    ALTER("coin marker \"gift\": added", s.markers[0].kind = "coin"),
    ALTER("marker \"gift\": position", s.markers[0].pose.position.x = 2),
    ALTER("marker \"gift\": forward", s.markers[0].pose.forward = {1, 0, 0}),
    ALTER("marker \"gift\": up", s.markers[0].pose.up = {1, 0, 0}),
    ALTER("ordinal", s.markers[0].attributes = {{"ordinal", "1"}}),

    ALTER("rail \"pipe\": added", s.rails[0].name = "pipe"),
    ALTER("rail \"bar\": points", s.rails[0].points[1].y = 2),
    ALTER("rail \"bar\": closed", s.rails[0].closed = true),

    ALTER("course: removed", s.course.reset()),
    ALTER("course: finish", s.course->finish = 2),
    ALTER("course: laps 3 -> 5", s.course->laps = 5),
    ALTER("starting place \"0\": position", s.course->grid[0].position.x = 1),
    ALTER("course: route guessed", s.course->route_guessed = true),
    ALTER("gate \"1\": name", gate_of(s).name = "h"),
    ALTER("gate \"1\": tag", gate_of(s).tag = "rail"),
    ALTER("gate \"1\": position", gate_of(s).gate[0][2].y = 6),
    ALTER("gate \"1\": direction", gate_of(s).normal = {0, 0, -1}),
    ALTER("gate \"1\": centre line", gate_of(s).line[1].position.x = 1),
    ALTER("gate \"1\": leads to", gate_of(s).next = {2, 0}),

    ALTER("fog: colour", s.fog->color.r = 0.6F),
    ALTER("fog: mode", s.fog->mode = 1),
    ALTER("fog: start", s.fog->start = 11),
    ALTER("fog: end", s.fog->end = 91),
    ALTER("fog: density", s.fog->density = 0.001F),
    ALTER("minimap: centre z", s.minimap->centre.y = 3),
    ALTER("minimap: scale", s.minimap->scale = 1),
    ALTER("minimap: width", s.minimap->width = 128),
    ALTER("minimap: height", s.minimap->height = 128),
    ALTER("minimap: texels", s.minimap->image = picture(9)),
    ALTER("kart: half width", s.kart->half_width = 2),
    ALTER("kart: half length", s.kart->half_length = 3),
    ALTER("Mass", s.kart->parameters = {{"Mass", "101"}}),
};
// clang-format on
#undef ALTER

TEST(Compare, NamesAChangeOfEveryMember) {
  EXPECT_EQ(differences_after([](Scene&) {}), "");
  for (const Alteration& alteration : kAlterations)
    EXPECT_THAT(differences_after(alteration.apply), HasSubstr(alteration.named));
}

TEST(Compare, WhatAFaceIsCounts) {
  const ClassifiedScene before = classified(scene_with_everything());
  const auto after = [&](const std::function<void(Verdict&)>& edit) {
    ClassifiedScene changed = before;
    edit(changed.classification.groups.front().verdict);
    return lines_of(compare(before, changed));
  };
  EXPECT_THAT(after([](Verdict& verdict) { verdict.tag = Tag::none; }), HasSubstr("solid yes -> no"));
  EXPECT_THAT(after([](Verdict& verdict) { verdict.tag = verdict.tag == Tag::wall ? Tag::ground : Tag::wall; }),
              HasSubstr("collision"));
  EXPECT_THAT(after([](Verdict& verdict) { verdict.material_class = "ice"; }), HasSubstr("-> ice"));
  EXPECT_THAT(after([](Verdict& verdict) { verdict.marker_kind = "coin"; }), HasSubstr("-> coin"));
  EXPECT_EQ(after([](Verdict& verdict) { verdict.why_class.rule = "another"; }), "");
}

TEST(Compare, TheOrderAndIndexingOfFacesAreLayout) {
  EXPECT_EQ(differences_after([](Scene& scene) {
              Primitive& tree = tree_of(scene);
              std::ranges::reverse(tree.faces);
              for (Face& face : tree.faces) face = {face[1], face[2], face[0]};
              Primitive half = tree;
              half.faces.erase(half.faces.begin(), half.faces.begin() + 5);
              tree.faces.resize(5);
              half.material = append(scene.materials, bark_of(scene));
              scene.meshes[0].primitives.push_back(half);
              scene.meshes[0].name = "another";
            }),
            "");
}

TEST(Compare, SoAreTheHierarchyAndTheSplitOfATransform) {
  EXPECT_EQ(differences_after([](Scene& scene) {
              Node tree = scene.nodes[kTree];
              tree.parent = append(scene.nodes, Node{.name = "new parent", .transform = {{0, 0, 7}}});
              tree.transform.translation = {0, 0, -7};
              for (vec3& point : tree_of(scene).positions) point += vec3(10, 2, 0);
              scene.nodes.push_back(tree);
              scene.nodes[kTree] = {.name = "empty", .parent = kHill};
              scene.nodes[kLamp].parent = kTree;
              scene.nodes[kLamp].transform.translation.x = -10;
            }),
            "");
}

TEST(Compare, SoAreRoundingAndKeysThatChangeNothing) {
  EXPECT_EQ(differences_after([](Scene& scene) {
              scene.nodes[kHill].transform.translation.x = std::nextafter(10.0F, 11.0F);
              scene.nodes[kTree].name = "tree.001";
              bark_of(scene).color.r = 0.9999F;
              slide_of(scene).times = {0, 0.2F, 1};
              slide_of(scene).values = {{20, 0, 0, 0}, {21, 0, 0, 0}, {25, 0, 0, 0}};
              scene.animations[0].name = "Action";
            }),
            "");
}

TEST(Compare, OneNewGateLeavesTheLaterOnesAsTheyWere) {
  const std::string lines = differences_after([](Scene& scene) {
    scene.course->sections = {gate_at(0, 1), gate_at(5, 2), gate_at(10, 3), gate_at(20, 0)};
  });
  EXPECT_THAT(lines, HasSubstr("gate \"1\": added"));
  EXPECT_THAT(lines, Not(::testing::ContainsRegex("gate \"[23]\"")));
}

}  // namespace
}  // namespace paddock::test
