#include "paddock/formats/one_s/one_s.h"

#include <set>

#include "demo/modelling.h"
#include "paddock/classify/census.h"
#include "paddock/classify/classify.h"
#include "paddock/formats/ktrk/ktrk.h"
#include "paddock/scene/measure.h"
#include "paddock/scene/world_faces.h"
#include "support/support.h"

namespace paddock::test {
namespace {

/// The expected figures leave out movable objects and volumes, which follow the scene tree.
ClassifiedScene scene_tree_only(const fs::path& path) {
  Scene scene = load(path).scene;
  const bool is_flat = path.extension() != ".1s";
  const auto second_root = std::find_if(scene.nodes.begin() + 1, scene.nodes.end(),
                                        [](const Node& node) { return node.parent == kNoIndex; });
  if (!is_flat) scene.nodes.erase(second_root, scene.nodes.end());
  return classified(scene, builtin_rules("kartrider"));
}

void expect_stream_figures(const fs::path& path, const Json& expected) {
  const one_s::Document document = one_s::read(read_file(path), "f");
  EXPECT_EQ(name_of(document.root->type), expected["root_class"].get<std::string>());
  EXPECT_EQ(document.objects, expected["objects"]);
  EXPECT_EQ(document.object_references, expected["object_references"]);
  EXPECT_EQ(document.fields, expected["fields"]);
  EXPECT_EQ(document.field_references, expected["field_references"]);
  for (const auto& [type, count] : document.classes)
    EXPECT_EQ(count, expected["classes"][name_of(type)]) << name_of(type);
}

void expect_geometry_figures(const ClassifiedScene& result, const Json& expected) {
  const Measurements size = measure(result.scene);
  EXPECT_EQ(size.meshes, expected["meshes"]);
  EXPECT_EQ(size.triangles, expected["triangles"]);
  const Bounds bounds = source_bounds(result.scene, size.bounds);
  EXPECT_THAT(bounds.min, IsNear(vec3_of(expected["bounds"]["min"]), 1e-3));
  EXPECT_THAT(bounds.max, IsNear(vec3_of(expected["bounds"]["max"]), 1e-3));
  const CensusTotals totals = totals_of(take_census(result));
  EXPECT_EQ((Json{{"floor", totals.by_tag[1]},
                  {"wall", totals.by_tag[2]},
                  {"ceiling", totals.by_tag[3]},
                  {"degenerate", totals.zero_area}}),
            expected["collidable_faces"]);

  std::set<std::string> textures;
  std::map<std::string, std::size_t> surfaces;
  for (const FaceGroup& group : result.classification.groups) {
    const Material& material = material_of(result.scene, group);
    if (!material.texture.empty() && material.name != "skin") textures.insert(material.texture);
    if (result.scene.nodes[group.node].solid)
      surfaces[attribute_or_empty(material.attributes, "surface")] += group.faces.size();
  }
  EXPECT_EQ(textures, expected["textures"].get<std::set<std::string>>());
  if (expected.contains("surfaces")) {
    EXPECT_EQ(surfaces, expected["surfaces"].get<decltype(surfaces)>());
  }
}

void expect_gameplay_figures(const Scene& scene, const Json& expected) {
  const Json course = expected.value("course", Json());
  ASSERT_EQ(scene.course.has_value(), !course.is_null());
  if (scene.course) {
    EXPECT_EQ(scene.course->sections.size(), course["gates"]);
    EXPECT_EQ(main_line(*scene.course).size(), course["main_line_gates"]);
    EXPECT_NEAR(main_line_length(*scene.course), course["main_line_length"], 0.01);
    EXPECT_THAT(z_up(scene.course->sections[0].line[0].position), IsNear(vec3_of(course["start_line"]), 1e-3));
    EXPECT_THAT(z_up(scene.course->sections[0].normal), IsNear(vec3_of(course["start_direction"]), 1e-3));
  }
  if (const Json map = expected.value("minimap", Json()); !map.is_null()) {
    EXPECT_THAT(vec3(scene.minimap.value().centre.x, -scene.minimap->centre.y, scene.minimap->scale),
                IsNear(vec3_of(map), 1e-3));
  }
  if (expected.contains("body_half_width")) {
    EXPECT_NEAR(scene.kart.value().half_width, expected["body_half_width"], 1e-5);
    EXPECT_NEAR(scene.kart->half_length, expected["body_half_length"], 1e-5);
  }
}

void expect_figures_under(const fs::path& folder, std::size_t at_least) {
  std::size_t checked = 0;
  for (const fs::path& figures : files_under(folder, ".expected.json")) {
    const Json expected = read_json(figures);
    const fs::path path = figures.parent_path() / figures.stem().stem();
    if (expected["format"] != "1s" && expected["format"] != "ktrk") continue;
    SCOPED_TRACE(path);
    ++checked;
    if (expected["format"] == "1s") expect_stream_figures(path, expected);
    if (!expected.contains("triangles")) continue;
    const ClassifiedScene result = scene_tree_only(path);
    expect_geometry_figures(result, expected);
    expect_gameplay_figures(result.scene, expected);
  }
  EXPECT_GE(checked, at_least);
}

ClassifiedScene import_model(const one_s::Object& root) {
  const TempDir dir;
  return load(dir.put("a.1s", one_s::write(root)));
}

const Primitive kPatch{
    .positions = {kFloor.begin(), kFloor.end()}, .uvs = std::vector(3, vec2(0)), .faces = {{0, 1, 2}}};

TEST(OneS, FilesMadeFromTheFormatPagesGiveTheirFigures) { expect_figures_under(kTestData / "kartrider", 6); }

TEST(OneS, EverySampleGivesItsFigures) {
  REQUIRE_SAMPLES();
  expect_figures_under(samples_dir() / "kartrider", 29);
}

TEST(OneS, EveryTruncationFails) {
  expect_every_truncation_fails(read_file(kTestData / "kartrider/all_classes.1s"),
                                [](ByteView part) { one_s::read(part, "f"); });
}

TEST(OneS, FramingFaultsAreNamed) {
  const auto problem = [](std::size_t offset, const Bytes& patch) {
    Bytes bytes = read_file(kTestData / "kartrider/tiny_track.1s");
    std::ranges::copy(patch, bytes.begin() + static_cast<std::ptrdiff_t>(offset));
    return error_of([&] { one_s::read(bytes, "f"); });
  };
  EXPECT_THAT(problem(0x9E, {1, 2, 3, 4}), HasSubstr("f+0x9c: unknown class 0x04030201"));
  EXPECT_THAT(problem(0xA2, {1}), HasSubstr("object index 1 is used twice"));
  EXPECT_THAT(problem(0x9C, {0xBB, 0x47, 1, 0}), HasSubstr("object 1 is used before it is finished"));
  EXPECT_THAT(problem(0x9E, {0x4B, 0x05, 0x59, 0x23}), HasSubstr("cannot be in the place of a TexProperty"));
  EXPECT_THAT(problem(0xD6, {0xBB, 0x27, 0, 0}), HasSubstr("field 0 is not XML"));
}

TEST(OneS, WhatGltfCannotExpressIsListedAndTrackObjectsBecomeMarkers) {
  const ClassifiedScene result = load(kTestData / "kartrider/all_classes.1s");
  const std::string warnings = join(warning_lines(result.scene.warnings), "\n");
  for (const char* topic : {"path", "lens", "bind pose"}) {
    EXPECT_THAT(warnings, HasSubstr(topic));
  }
  std::set<std::string> kinds;
  for (const Marker& marker : result.scene.markers) kinds.insert(marker.kind);
  EXPECT_THAT(kinds, ::testing::IsSupersetOf({"dummy", "item_box", "coin", "occluder"}));
  EXPECT_EQ(faces_with_role(result, Role::trigger).size(), 1U);
  EXPECT_FALSE(result.scene.animations.empty());
}

TEST(OneS, ShearAndMirrorsPlaceFacesAsTheGameDoesAndNanDropsASubtree) {
  demo::Model model;
  model.add_solid("sheared", kPatch, "t").placement = {mat3(1, 0, 0, 1, 1, 0, 0, 0, 1), {5, 0, 0}, {-1, 1, 1}};
  model.add_solid("lost", kPatch, "t").placement.position.x = NAN;
  const ClassifiedScene result = import_model(model.root());
  const std::vector<CollisionSet> sets = collision_sets(result);
  ASSERT_EQ(sets.size(), 1U);
  // The game does not undo a mirror, so this floor faces down.
  EXPECT_EQ(sets[0].tag, Tag::ceiling);
  EXPECT_THAT(sets[0].triangles.at(0),
              ElementsAre(IsNear(vec3(5, 0, 0), 1e-5), IsNear(vec3(3, 0, 2), 1e-5), IsNear(vec3(3, 0, 0), 1e-5)));
  EXPECT_THAT(warning_lines(result.scene.warnings), ElementsAre(HasSubstr("not finite, with all below them: lost")));
}

TEST(OneS, ADisabledNodeHidesItsSubtreeButStaysSolid) {
  demo::Model model;
  model.root().enabled = false;
  model.add_solid("floor", kPatch, "t", {{"soung", "눈바닥"}});
  const Verdict verdict = import_model(model.root()).classification.groups.at(0).verdict;
  EXPECT_FALSE(verdict.drawn);
  EXPECT_EQ(verdict.tag, Tag::ground);
  EXPECT_EQ(verdict.material_class, "snow");
}

TEST(OneS, OnlyAnObstaclesMeshesUnderObAreSolid) {
  demo::Model model;
  auto& document = model.document();
  auto& prop = document.add_object<one_s::Node>(one_s::Class::Relement);
  prop.xml = &document.add(XmlElement{"property", "", {}, {{"ob"}}});
  prop.placement.position = {7, 0, 0};
  model.add_mesh(model.add_mesh(prop, "solid", kPatch), "grandchild", kPatch);
  auto& object = document.add_object<one_s::TrackObject>(one_s::Class::ToMovableObject);
  object.xml = &document.add(XmlElement{"property", "", {}, {{"object", "", {{"type", "obstacle"}}}}});
  object.placement = prop.placement;
  object.model = &prop;
  const auto sets =
      collision_sets(import_model(one_s::TrackContainer{{one_s::Class::TrackContainer}, "", &model.root(), {&object}}));
  ASSERT_EQ(sets.size(), 1U);
  EXPECT_THAT(sets[0].triangles, ElementsAre(Contains(vec3(7, 0, 0))));
}

TEST(OneS, ControllersBecomeAnimationsInTheScenesAxes) {
  const one_s::KeyList rise{one_s::KeyKind::vector, one_s::kLinear, {{1000, vec4(0)}, {3000, vec4(0, 0, 8, 0)}}};
  const one_s::KeyList turn{.keys = {{1000, vec4(0)}, {3000, vec4(glm::two_pi<float>())}}};
  const one_s::KeyList spin{one_s::KeyKind::rotation, one_s::kEulerAngles, {}, {{}, {}, turn}};
  const one_s::Controller motion{{one_s::Class::PRSTontroller}, one_s::kBackAndForth, 2, 0, 1000, 3000, &rise, &spin};
  demo::Model model;
  model.add_mesh(model.root(), "lift", kPatch).motion = &motion;
  const std::vector<Channel> channels = import_model(model.root()).scene.animations.at(0).channels;
  ASSERT_EQ(channels.size(), 2U);
  EXPECT_THAT(channels[0].times, ElementsAre(0, 1, 2));
  EXPECT_THAT(channels[0].values, ElementsAre(vec4(0), vec4(0, 8, 0, 0), vec4(0)));
  // A whole turn has the same quaternion at both ends, so it must pass through the quarter turn.
  const vec4 quarter =
      channels[1].values.at(std::ranges::lower_bound(channels[1].times, 0.249F) - channels[1].times.begin());
  EXPECT_THAT(quarter, IsNear(vec3(0, std::sqrt(0.5), 0), 0.04));
}

TEST(Ktrk, ReadsBackWhatWasWrittenAndRefusesDamage) {
  ktrk::Document ktrk{
      2, {{std::string(94, 'a') + "도로", "fence ", 1, {{kFloor[0]}, {kFloor[1]}, {kFloor[2]}}, {{0, 1, 2}}}}};
  for (const Bytes& bytes : {ktrk::write(ktrk), ktrk::wrap(ktrk::write(ktrk), "KTKZ")}) {
    const ktrk::Document::Mesh mesh = ktrk::read(bytes, "f").meshes.at(0);
    EXPECT_EQ(mesh.name, std::string(94, 'a') + "\uFFFD");
    EXPECT_EQ(mesh.texture, "fence ");
    expect_every_truncation_fails(bytes, [](ByteView part) { ktrk::read(part, "f"); });
  }
  ktrk.meshes[0].faces[0][2] = 3;
  EXPECT_THAT(error_of([&] { ktrk::read(ktrk::write(ktrk), "f"); }), HasSubstr("vertex 3 of 3"));
}

TEST(Ktrk, TakesItsTexturesFromAKtexBesideIt) {
  const TempDir dir;
  dir.put("all.ktxz", read_file(kTestData / "kartrider/tiny.ktxz"));
  const Scene scene = load(dir.put("track_forest_I01.ktrk", read_file(kTestData / "kartrider/tiny_v1.ktrk"))).scene;
  EXPECT_EQ(scene.materials.at(0).image->pixels.at(0, 0), (Rgba{255, 0, 0, 255}));
  EXPECT_EQ(scene.materials[0].alpha_mode, AlphaMode::mask);
  EXPECT_TRUE(scene.materials.at(1).texture_missing);
  EXPECT_THAT(warning_lines(scene.warnings), ElementsAre(HasSubstr("version 1 only guesses")));
}

}  // namespace
}  // namespace paddock::test
