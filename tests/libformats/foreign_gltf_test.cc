// glTF as other programs write it.
#include "paddock/classify/classify.h"
#include "paddock/compare/compare.h"
#include "paddock/gltf/gltf.h"
#include "paddock/images/image_file.h"
#include "paddock/passes/pose.h"
#include "paddock/scene/measure.h"
#include "paddock/scene/world_faces.h"
#include "support/exported.h"
#include "support/glb_editing.h"
#include "support/models.h"

namespace paddock::test {
namespace {

const fs::path kForeignFiles = kOrdinaryFiles / "gltf";

struct FaceCounts {
  std::size_t drawn = 0, solid = 0;
  bool operator==(const FaceCounts&) const = default;
  friend std::ostream& operator<<(std::ostream& out, FaceCounts counts) {
    return out << counts.drawn << " drawn, " << counts.solid << " solid";
  }
};

FaceCounts counts_of(const ClassifiedScene& classified) {
  FaceCounts counts;
  for (const FaceGroup& group : classified.classification.groups) {
    counts.drawn += group.verdict.drawn ? group.faces.size() : 0;
    counts.solid += is_solid(group.verdict) ? group.faces.size() : 0;
  }
  return counts;
}

std::vector<Triangle> triangles_where(const ClassifiedScene& classified,
                                      const std::function<bool(const Verdict&)>& holds) {
  std::vector<Triangle> triangles;
  const WorldFaces world(classified.scene);
  for (const FaceGroup& group : classified.classification.groups) {
    if (holds(group.verdict)) std::ranges::copy(world.triangles(group), std::back_inserter(triangles));
  }
  return triangles;
}

class ForeignGltf : public ::testing::Test {
 protected:
  /// A floor of two solid faces, and a crate of twelve.
  Json gltf = read_json(kForeignFiles / "foreign-extras-obeyed/group.gltf");
  Json& crate() { return gltf["nodes"][1]; }

  fs::path save() const { return dir.put("in/a.gltf", gltf.dump()); }
  std::vector<std::string> warnings() const { return warning_lines(load(save()).scene.warnings); }

  /// The export of its pack, which must be that of the file itself.
  Exported through_a_pack(const fs::path& input) const {
    EXPECT_EQ(paddock({"pack", input, "--compress", "-o", dir / "a.pdk"}).status, 0);
    const std::string name = input.stem().string() + ".glb";
    for (const auto& [from, to] : {std::pair(input, "direct"), {dir / "a.pdk", "packed"}})
      EXPECT_EQ(paddock({"export", from, "-o", dir / to}).status, 0);
    EXPECT_THAT(compare(load(input), load(dir / "packed" / name)), IsEmpty());
    EXPECT_THAT(warning_lines(load(dir / "direct" / name).scene.warnings), IsEmpty());
    return Exported(dir / "packed" / name);
  }

  TempDir dir;
};

TEST_F(ForeignGltf, EachKindGivesItsFacesAndAValidExport) {
  for (const auto& [path, counts] : std::map<std::string, FaceCounts>{{"collider-cancels-tags/bollard.gltf", {2, 14}},
                                                                      {"draco/kerb.glb", {2, 2}},
                                                                      {"float-integers/float-indices.gltf", {2, 2}},
                                                                      {"float-integers/float-mesh.gltf", {2, 2}},
                                                                      {"foreign-extras-obeyed/group.gltf", {14, 2}},
                                                                      {"godot-suffixes/level.gltf", {2, 14}},
                                                                      {"instancing/tyres.gltf", {38, 38}},
                                                                      {"meshopt/kerb.glb", {2, 2}},
                                                                      {"omi-shapes/box.gltf", {2, 14}},
                                                                      {"omi-shapes/godot-level.glb", {14, 14}},
                                                                      {"reserved-names/paddock.gltf", {14, 2}},
                                                                      {"webp/kerb.glb", {2, 2}}}) {
    const ClassifiedScene read = load(kForeignFiles / path);
    EXPECT_EQ(counts_of(read), counts) << path;
    EXPECT_THAT(warning_lines(read.scene.warnings), IsEmpty()) << path;
  }
  ASSERT_EQ(paddock({"export", kForeignFiles, "-o", dir / "out"}).status, 0);
  expect_valid_gltf(dir / "out");
}

TEST_F(ForeignGltf, CompressionChangesNothing) {
  const ClassifiedScene webp = load(kForeignFiles / "webp/kerb.glb");
  for (const char* path : {"draco/kerb.glb", "meshopt/kerb.glb"}) {
    const ClassifiedScene other = load(kForeignFiles / path);
    EXPECT_THAT(paddock::bounds_of(triangles_with_tag(other, Tag::ground)).max,
                IsNear(paddock::bounds_of(triangles_with_tag(webp, Tag::ground)).max, 1e-3));
    EXPECT_EQ(other.scene.materials.at(0).image->pixels.texels, webp.scene.materials.at(0).image->pixels.texels);
    EXPECT_EQ(other.scene.meshes.at(0).primitives.at(0).uvs.size(), 4U);
  }
  const Bytes lossless = read_file(kOrdinaryFiles / "textures/webp/lossless.webp");
  EXPECT_THAT(decode_image(lossless, "a").texels, ElementsAre(Rgba{255, 0, 0, 255}, Rgba{0, 0, 255, 128}));
  EXPECT_THAT(error_of([&] { decode_image(ByteView(lossless).first(lossless.size() / 2 + 8), "a"); }),
              HasSubstr("cut short"));
}

TEST_F(ForeignGltf, AHeaderThatAsksForTooMuchIsRefusedBeforeAnythingIsMade) {
  const Bytes meshopt = edited_glb(read_file(kForeignFiles / "meshopt/kerb.glb"), [](Json& json) {
    for (Json& view : json["bufferViews"]) {
      if (view.contains("extensions")) view["extensions"]["EXT_meshopt_compression"]["count"] = 300'000'000;
    }
  });
  EXPECT_THAT(error_of([&] { load(dir.put("a.glb", meshopt)); }), HasSubstr("limit"));
  Bytes draco = read_file(kForeignFiles / "draco/kerb.glb");
  constexpr std::size_t kHeaderBytes = 11;
  std::ranges::copy(Bytes{0xFF, 0xFF, 0xFF, 0xFF, 0x07, 1, 1},
                    draco.begin() + static_cast<std::ptrdiff_t>(as_text(draco).find("DRACO") + kHeaderBytes + 1));
  EXPECT_THAT(error_of([&] { load(dir.put("a.glb", draco)); }), HasSubstr("limit"));
}

TEST_F(ForeignGltf, RealTracksComeWholeWithTheirTexturesAndCanBeDriven) {
  REQUIRE_SAMPLES();
  const std::vector<fs::path> expectations = files_under(samples_dir() / "gltf", ".expected.json");
  ASSERT_EQ(expectations.size(), 3U);
  for (const fs::path& path : expectations) {
    const fs::path input = path.parent_path() / path.stem().stem();
    const Json expected = read_json(path);
    const ClassifiedScene read = load(input);
    const std::vector<Triangle> drawn = triangles_where(read, &Verdict::drawn);
    EXPECT_EQ(drawn.size(), expected["triangles"]) << input;
    EXPECT_THAT(paddock::bounds_of(drawn).min, IsNear(vec3_of(expected["min"]), 0.002)) << input;
    EXPECT_THAT(paddock::bounds_of(drawn).max, IsNear(vec3_of(expected["max"]), 0.002)) << input;
    std::set<ImagePtr> images;
    for (const Material& material : read.scene.materials) {
      if (material.image && !material.texture_missing) images.insert(material.image);
    }
    EXPECT_EQ(images.size(), expected["base_textures"]) << input;
    if (kIsSanitized) continue;
    ASSERT_EQ(paddock({"pack", input, "--rules", "level", "-o", dir / "a.pdk"}).status, 0);
    expect_succeeds({kBinaryDir / "paddock-drive", dir / "a.pdk", "--headless", "--seconds", "1"});
  }
}

TEST_F(ForeignGltf, NoNameAndNoPropertyDeletesAMesh) {
  for (const char* name : {"Route", "Route 66", "Grid 1", "Gate 1", "Paddock", "Collision", "course"}) {
    crate() = {{"name", name}, {"mesh", 1}};
    EXPECT_EQ(counts_of(load(save())), (FaceCounts{14, 2})) << name;
    EXPECT_FALSE(load(save()).scene.course) << name;
  }
  for (const char* role : {"collision", "hidden", "frame", "marker", "trigger"}) {
    crate() = {{"mesh", 1}, {"extras", {{"role", role}, {"mass", 5}, {"box", {{"size", {1, 1, 1}}}}}}};
    EXPECT_EQ(counts_of(load(save())), (FaceCounts{14, 2})) << role;
    EXPECT_THAT(load(save()).scene.bodies, IsEmpty());
  }
  // In a level that has a course they count, and it says so.
  for (const int gate : {0, 1})
    add_root_node(gltf, {{"name", fmt::format("gate {}", gate)}, {"translation", {0, 1, 9 * gate}}});
  crate() = {{"name", "Grid 1"}, {"mesh", 1}};
  EXPECT_EQ(counts_of(load(save())).drawn, 14U);
  EXPECT_EQ(load(save()).scene.course.value().grid.size(), 1U);
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("Grid 1")));
  crate()["name"] = "Gate 2";
  EXPECT_THAT(warnings(), ElementsAre(::testing::AllOf(HasSubstr("not drawn"), HasSubstr("Gate 2"))));
  crate()["name"] = "Gate 2 [drawn]";
  EXPECT_EQ(counts_of(load(save())).drawn, 14U);
}

TEST_F(ForeignGltf, NorDoesOneOnANewMeshInAnEditedExport) {
  ASSERT_EQ(paddock({"export", save(), "--collision", "editable", "--gltf", "-o", dir / "out"}).status, 0);
  for (const char* node :
       {R"({"extras": {"group": "course"}})", R"({"extras": {"role": "marker"}})", R"({"extras": {"role": "hidden"}})",
        R"({"extras": {"role": "collision"}})", R"({"name": "Gate 1"})"}) {
    Json edited = read_json(dir / "out/a.gltf"), added = Json::parse(node);
    added["mesh"] = 1;
    add_root_node(edited, added);
    EXPECT_EQ(counts_of(load(dir.put("out/edited.gltf", edited.dump()))), (FaceCounts{26, 2})) << node;
  }
}

TEST_F(ForeignGltf, AGateHasItsTriggersShape) {
  gltf["extensions"]["OMI_physics_shape"]["shapes"] = Json::parse(R"([{"type": "box", "box": {"size": [20, 8, 1]}}])");
  const Json trigger = Json::parse(R"({"OMI_physics_body": {"trigger": {"shape": 0}}})");
  add_root_node(gltf, {{"name", "gate 0"}, {"extensions", trigger}});
  add_root_node(gltf, {{"name", "gate 1"}, {"translation", {0, 0, 9}}, {"children", {gltf["nodes"].size() + 1}}});
  gltf["nodes"].push_back({{"name", "CollisionShape3D"}, {"extensions", trigger}});
  const ClassifiedScene level = load(save());
  for (const Section& section : level.scene.course.value().sections)
    EXPECT_EQ(paddock::bounds_of(section.gate).size(), vec3(20, 8, 1));
  EXPECT_THAT(faces_with_role(level, Role::trigger), IsEmpty());
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(ForeignGltf, AllUnderAnEmptyCalledCollisionIsSolid) {
  gltf["extensions"]["OMI_physics_shape"]["shapes"] = Json::parse(R"([{"type": "box"}])");
  add_root_node(gltf, {{"name", "Collision"}, {"children", {3, 4}}});
  gltf["nodes"].push_back({{"mesh", 1}});
  gltf["nodes"].push_back(
      Json::parse(R"({"name": "wall north", "extensions": {"OMI_physics_body": {"collider": {"shape": 0}}}})"));
  EXPECT_EQ(counts_of(load(save())), (FaceCounts{14, 26}));
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("not drawn")));
}

TEST_F(ForeignGltf, AGateHasTheMeshOfItsUnnamedChild) {
  const ClassifiedScene oval = load(kForeignFiles / "gate-mesh-on-child/oval.gltf");
  EXPECT_EQ(counts_of(oval).drawn, 14U);
  EXPECT_THAT(paddock::bounds_of(oval.scene.course.value().sections.at(0).gate).size(), IsNear(vec3(0, 12, 80), 1e-3));
}

TEST_F(ForeignGltf, EveryShapeIsSolidBesideTheMeshOfItsNode) {
  crate() = {{"name", "crate"}, {"mesh", 1}, {"extensions", {{"OMI_physics_body", {{"collider", {{"shape", 0}}}}}}}};
  const auto volume_of = [&](const std::string& type, const Json& sizes) {
    gltf["extensions"]["OMI_physics_shape"]["shapes"] = Json::array({{{"type", type}, {type, sizes}}});
    const ClassifiedScene read = load(save());
    EXPECT_EQ(counts_of(read).drawn, 14U);
    double volume = 0;
    for (const auto& [a, b, c] : triangles_where(read, [](const Verdict& v) { return !v.drawn && is_solid(v); }))
      volume += glm::dot(a, glm::cross(b, c)) / 6;
    return volume;
  };
  const double pi = glm::pi<double>(), ball = 4 * pi / 3;
  EXPECT_NEAR(volume_of("box", {{"size", {1, 2, 3}}}), 6, 1e-5);
  EXPECT_NEAR(volume_of("sphere", {{"radius", 1}}), ball, 0.15);
  EXPECT_NEAR(volume_of("capsule", {{"radius", 1}, {"height", 5}}), ball + 3 * pi, 0.3);
  EXPECT_NEAR(volume_of("capsule", {{"radiusTop", 1}, {"radiusBottom", 1}, {"height", 5}}), ball + 5 * pi, 0.4);
  EXPECT_NEAR(volume_of("cylinder", {{"radiusTop", 0}, {"radiusBottom", 1}, {"height", 3}}), pi, 0.05);
  EXPECT_NEAR(volume_of("trimesh", {{"mesh", 1}}), 8, 1e-5);
  // Without its last side, the crate has the same hull.
  gltf["accessors"][gltf["meshes"][1]["primitives"][0]["indices"].get<int>()]["count"] = 30;
  gltf["nodes"][0]["mesh"] = 0;
  gltf["extensions"]["OMI_physics_shape"]["shapes"] = Json::parse(R"([{"type": "convex", "convex": {"mesh": 1}}])");
  EXPECT_EQ(counts_of(load(save())), (FaceCounts{12, 14}));
  crate() = {{"name", "crate-convcolonly.001"}, {"mesh", 1}};
  EXPECT_EQ(counts_of(load(save())), (FaceCounts{2, 14}));
}

TEST_F(ForeignGltf, WhatAModellingProgramAddsComesThroughAPack) {
  const auto json_of_file = [&](const char* path) { return through_a_pack(kForeignFiles / path).json(); };
  EXPECT_EQ(json_of_file("alpha-cutoff/above-one.gltf")["materials"][0]["alphaCutoff"], 1.5);
  EXPECT_EQ(json_of_file("min-filter/nearest.gltf")["samplers"][0]["minFilter"], 9728);
  EXPECT_EQ(json_of_file("light-and-lens/range.gltf")["extensions"]["KHR_lights_punctual"]["lights"][0]["range"], 4);
  EXPECT_FALSE(json_of_file("default-material/cube.gltf").contains("materials"));
  EXPECT_FALSE(
      json_of_file("flat-normals-deformed/skin.gltf")["meshes"][0]["primitives"][0]["attributes"].contains("NORMAL"));
  const Exported turned = through_a_pack(kForeignFiles / "tangents/turned.gltf");
  const std::vector<float> tangents =
      turned.values(turned.json()["meshes"][0]["primitives"][0]["attributes"]["TANGENT"]);
  EXPECT_THAT(std::span(tangents).first(4), ElementsAre(0, 0, 1, 1));

  const Exported lift = through_a_pack(kForeignFiles / "cubic-spline/lift.gltf");
  const Json& sampler = lift.json()["animations"][0]["samplers"][0];
  EXPECT_EQ(sampler["interpolation"], "CUBICSPLINE");
  EXPECT_EQ(lift.values(sampler["input"]).size(), 2U);
  EXPECT_NEAR(value_at(load(kForeignFiles / "cubic-spline/lift.gltf").scene.animations.at(0).channels.at(0), 0.274F).y,
              0.512, 0.006);

  const Material older = load(kForeignFiles / "spec-gloss/required.gltf").scene.materials.at(0);
  EXPECT_TRUE(older.image && !older.texture_missing);
}

TEST_F(ForeignGltf, OthersExtrasAreKeptExactlyEvenUnderPaddocksKeys) {
  const Json extras = Json::parse(
      R"({"big": 9007199254740993, "empty": [], "group": "props", "none": null, "role": "boss", "tags": [1.5]})");
  for (Json* holder : {&crate(), &gltf["meshes"][1], &gltf["materials"][0], &gltf["scenes"][0], &gltf["asset"]})
    (*holder)["extras"] = extras;
  gltf["asset"]["copyright"] = "the modeller";
  gltf["cameras"] = Json::parse(
      R"([{"type": "perspective", "perspective": {"yfov": 1, "znear": 1, "zfar": 9, "aspectRatio": 1.5}}])");
  crate()["camera"] = 0;
  Json written = through_a_pack(save()).json();
  const Json own = node_named(written, crate()["name"].get<std::string>())["extras"];
  EXPECT_EQ(own["role"], "visual");
  EXPECT_EQ(own["foreign"], Json({{"role", "boss"}}));
  for (const char* key : {"big", "empty", "group", "none", "tags"}) EXPECT_EQ(own.at(key), extras[key]) << key;
  EXPECT_EQ(written["asset"]["copyright"], "the modeller");
  EXPECT_EQ(written["cameras"][0]["perspective"]["aspectRatio"], 1.5);
  const Scene back = load(dir / "packed/a.glb").scene;
  for (const Extras& kept :
       {back.nodes.at(1).extras, back.meshes.at(1).extras, back.materials.at(0).extras, back.extras})
    EXPECT_EQ(kept, extras.dump());
}

TEST_F(ForeignGltf, WhateverIsNotKeptIsNamedWithItsPlace) {
  EXPECT_THAT(warnings(), IsEmpty());
  const Json plain = gltf;
  for (const auto& [pointer, named] : std::map<std::string, std::string>{
           {"/materials/0/extensions/KHR_materials_clearcoat",
            "KHR_materials_clearcoat of these materials is not kept: grey"},
           {"/materials/0/pbrMetallicRoughness/unheardOf", "pbrMetallicRoughness/unheardOf of these materials"},
           {"/meshes/1/primitives/0/attributes/_WIND", "primitives/attributes/_WIND of these meshes is not kept: 1"},
           {"/meshes/1/primitives/0/extras", "primitives/extras of these meshes"},
           {"/nodes/1/extensions/MSFT_lod", "MSFT_lod of these nodes is not kept: crate"},
           {"/scenes/0/extensions/EXT_lights_image_based", "EXT_lights_image_based of these scenes"},
           {"/extensions/KHR_audio", "KHR_audio of the file is not kept"}}) {
    gltf = plain;
    gltf[Json::json_pointer(pointer)] = {{"some", "thing"}};
    gltf["extensionsRequired"] = {"KHR_materials_clearcoat"};
    EXPECT_THAT(warnings(), ElementsAre(HasSubstr(named)));
  }
  gltf = plain;
  gltf["asset"].update({{"version", "2.1"}});
  EXPECT_THAT(warnings(), IsEmpty());
  gltf["asset"]["minVersion"] = "2.1";
  EXPECT_THAT(error_of([&] { load(save()); }), HasSubstr("glTF 2.1"));
}

TEST_F(ForeignGltf, PaddocksOwnExportsHaveNothingForeignOrUnread) {
  const fs::path game = dir.put_demo_game();
  for (const char* form : {"omi", "visible", "godot", "editable", "none"})
    ASSERT_EQ(paddock({"export", game, "--all", "--collision", form, "-o", dir / "out" / form}).status, 0);
  for (const fs::path& path : files_under(dir / "out", ".glb")) {
    const Scene scene = load(path, {}, ImageNeed::none).scene;
    EXPECT_THAT(warning_lines(scene.warnings), IsEmpty()) << path;
    EXPECT_EQ(scene.extras + scene.credits, "") << path;
    for (const Node& node : scene.nodes) ASSERT_EQ(node.extras, "") << path;
    for (const Material& material : scene.materials) ASSERT_EQ(material.extras, "") << path;
    for (const Marker& marker : scene.markers) ASSERT_EQ(marker.extras, "") << path;
  }
}

TEST_F(ForeignGltf, AnOpaqueUnlitColourThatChangesIsWrittenAsACutOutAndComesBack) {
  Scene scene = scene_of({{"lamp", kFloor}});
  scene.rule_set = kModelRules;
  scene.materials[0].unlit = true;
  scene.animations = {{"glow", true, {{0, ChannelPath::color, false, {0, 1}, {vec4(1), {1, 0, 0, 1}}}}}};
  const Bytes glb = make_glb(classified(scene, builtin_rules(kModelRules)), CollisionForm::omi);
  const Json material = Exported(glb).json()["materials"][0];
  EXPECT_EQ(std::pair(material["alphaMode"], material["alphaCutoff"]), std::pair(Json("MASK"), Json(0)));
  EXPECT_EQ(load(dir.put("a.glb", glb)).scene.materials.at(0).alpha_mode, AlphaMode::opaque);
}

TEST_F(ForeignGltf, TextThatIsCopiedCountsTowardsALimit) {
  crate()["name"] = std::string(100'000, 'x');
  for (int level = 0; level < 14; ++level) {
    const std::size_t below = gltf["nodes"].size() - 1;
    gltf["nodes"].push_back({{"children", {below, below}}});
  }
  gltf["scenes"][0]["nodes"] = {gltf["nodes"].size() - 1};
  EXPECT_THAT(error_of([&] { load(save()); }), HasSubstr("past the limit of 128 MiB"));
}

}  // namespace
}  // namespace paddock::test
