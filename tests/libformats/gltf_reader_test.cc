#include "paddock.hpp"
#include "paddock/classify/census.h"
#include "paddock/passes/pose.h"
#include "paddock/scene/name_tags.h"
#include "paddock/scene/world_faces.h"
#include "support/exported.h"
#include "support/glb_editing.h"
#include "support/models.h"

namespace paddock::test {
namespace {

/// A square of four points as floats, then as normalised shorts, then a sparse index and its value.
constexpr std::string_view kSquareFile = R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
  "buffers": [{"uri": "square%20one.bin", "byteLength": 96}],
  "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 32, "byteStride": 8},
                  {"buffer": 0, "byteOffset": 80, "byteLength": 1}, {"buffer": 0, "byteOffset": 84, "byteLength": 12}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                {"bufferView": 1, "componentType": 5122, "normalized": true, "count": 4, "type": "VEC3"},
                {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3",
                 "sparse": {"count": 1, "indices": {"bufferView": 2, "componentType": 5121}, "values": {"bufferView": 3}}},
                {"bufferView": 1, "componentType": 5123, "normalized": true, "count": 4, "type": "VEC2"}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]}],
  "nodes": [{"name": "square", "mesh": 0}]})";

class GltfReader : public ::testing::Test {
 protected:
  fs::path save() const {
    ByteWriter out;
    const std::array corners{vec3(0, 0, 0), vec3(0, 0, 1), vec3(1, 0, 0), vec3(1, 0, 1)};
    out.bytes(raw_bytes(corners));
    for (const vec3 corner : corners) {
      for (const float value : {corner.x, corner.y, corner.z, 0.0F}) out.u16(static_cast<std::size_t>(value * 32767));
    }
    out.u32(3);
    out.f32x3({3, 0, 1});
    dir.put("in/square one.bin", out.view());
    return dir.put("in/a.gltf", gltf.dump());
  }
  double total_area() const { return take_census(load(save())).at(0).area; }

  TempDir dir;
  Json gltf = Json::parse(kSquareFile);
  Json& primitive = gltf["meshes"][0]["primitives"][0];
};

TEST_F(GltfReader, ReadsEveryFormOfAccessorAndPrimitive) {
  EXPECT_EQ(total_area(), 1);
  primitive["attributes"]["POSITION"] = 1;
  EXPECT_EQ(total_area(), 1);
  primitive["attributes"]["POSITION"] = 2;
  EXPECT_EQ(total_area(), 2);
  primitive["mode"] = 6;
  EXPECT_EQ(total_area(), 1);
  primitive["mode"] = 4;
  EXPECT_EQ(total_area(), 0.5);
}

TEST_F(GltfReader, InstancesShareAMeshAndAShearIsKept) {
  add_root_node(gltf, {{"name", "sheared"}, {"mesh", 0}, {"matrix", {2, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 5, 0, 1}}});
  const ClassifiedScene result = load(save());
  EXPECT_EQ(result.scene.meshes.size(), 1U);
  EXPECT_THAT(WorldFaces(result.scene).triangles(result.classification.groups.at(1)).at(0)[1],
              IsNear(vec3(1, 5, 1), 1e-5));
}

TEST_F(GltfReader, SamplesASpline) {
  gltf["accessors"].push_back(
      {{"bufferView", 0}, {"byteOffset", 16}, {"componentType", 5126}, {"count", 2}, {"type", "SCALAR"}});
  gltf["accessors"].push_back(
      {{"componentType", 5126}, {"count", 6}, {"type", "VEC3"}, {"sparse", gltf["accessors"][2]["sparse"]}});
  gltf["animations"] = Json::parse(R"([{"samplers": [{"input": 4, "output": 5, "interpolation": "CUBICSPLINE"}],
                                        "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}])");
  const Channel channel = load(save()).scene.animations.at(0).channels.at(0);
  // Only the slope into the second key is not 0.
  EXPECT_THAT(vec3(value_at(channel, 0.5F)), IsNear(vec3(3, 0, 1) * -0.125F, 3e-4));
}

TEST_F(GltfReader, NamesWhatItCannotReadAndFollowsNoUriOut) {
  const auto problem = [&] { return error_of([&] { load(save()); }); };
  const Json good = gltf;
  gltf["extensionsRequired"] = {"EXT_unheard_of_geometry"};
  EXPECT_THAT(problem(), HasSubstr("requires EXT_unheard_of_geometry"));
  fs::copy(dir / "in/square one.bin", dir / "outside.bin");
  for (const std::string& uri : {std::string("../outside.bin"), std::string("%2e%2e/outside.bin"),
                                 (dir / "outside.bin").string(), "file://" + (dir / "outside.bin").string()}) {
    gltf = good;
    gltf["buffers"][0]["uri"] = uri;
    EXPECT_THAT(problem(), HasSubstr("is not in the input's folder")) << uri;
  }
  gltf["buffers"][0]["uri"] = "../outside.bin";
  save();
  EXPECT_EQ(load(dir.path()).scene.meshes.size(), 1U);
  gltf = good;
  gltf["accessors"][0]["count"] = 5;
  EXPECT_THAT(problem(), HasSubstr("accessor 0 reaches past the end"));
  gltf = good;
  gltf["nodes"][0]["children"] = {0};
  EXPECT_THAT(problem(), HasSubstr("its own ancestor"));
}

TEST_F(GltfReader, AnAuthoredMaterialSurvivesAPack) {
  primitive["material"] = 0;
  primitive["attributes"]["TEXCOORD_0"] = primitive["attributes"]["TEXCOORD_1"] = 3;
  for (std::uint8_t i = 0; i < 5; ++i) {
    dir.put(fmt::format("in/{}.png", i), marked_png(i));
    gltf["images"].push_back({{"uri", fmt::format("{}.png", i)}});
    gltf["textures"].push_back({{"source", i}});
  }
  gltf["materials"] =
      Json::parse(R"([{"name": "brass.001", "emissiveFactor": [1, 0.5, 0], "emissiveTexture": {"index": 4},
    "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 1}, "roughnessFactor": 0.25},
    "normalTexture": {"index": 2, "scale": 2}, "occlusionTexture": {"index": 3, "texCoord": 1, "strength": 0.5}}])");
  ASSERT_EQ(paddock({"pack", save(), "--compress", "-o", dir / "a.pdk"}).status, 0);
  ASSERT_EQ(paddock({"export", dir / "a.pdk", "-o", dir / "out"}).status, 0);
  const Material material = load(dir / "out/a.glb").scene.materials.at(0);
  EXPECT_EQ(material.name, "brass.001");
  const PbrParameters pbr = material.pbr.value();
  EXPECT_EQ(vec4(pbr.metallic, pbr.roughness, pbr.normal_scale, pbr.occlusion_strength), vec4(1, 0.25, 2, 0.5));
  for (std::size_t kind = 0; kind < kMapKinds; ++kind) {
    EXPECT_EQ(pbr.maps[kind].image->pixels.at(0, 0)[0], kind + 1);
    EXPECT_EQ(pbr.maps[kind].uses_second_uvs, kind == 2);
  }
  EXPECT_TRUE(Exported(dir / "out/a.glb").json()["meshes"][0]["primitives"][0]["attributes"].contains("TEXCOORD_1"));
}

TEST_F(GltfReader, ALevelCanBeMadeFromNothingByNamingObjects) {
  gltf["nodes"][0] = {{"name", "Plane [road surface=dirt].001"},
                      {"mesh", 0},
                      {"scale", {200, 1, 200}},
                      {"translation", {-100, 0, -100}}};
  add_root_node(gltf, {{"name", "pond [water]"}, {"mesh", 0}});
  add_root_node(gltf, {{"name", "Gate.001 [soild]"}, {"mesh", 0}});
  const std::array places{vec3(40, 3, 0), vec3(0, 3, -40), vec3(-40, 3, 0), vec3(0, 3, 40)};
  for (std::size_t i = 0; i < places.size(); ++i)
    add_root_node(gltf, {{"name", fmt::format("gate {}", 10 * i)},
                         {"translation", json_of(places[i])},
                         {"scale", {15, 8, 1}},
                         {"rotation", {0, i % 2, 0, 1}}});
  add_root_node(gltf, {{"name", "route [laps=2]"}});
  const ClassifiedScene level = load(save());
  const std::vector<FaceGroup>& groups = level.classification.groups;
  EXPECT_EQ(groups.at(0).verdict.tag, Tag::ground);
  EXPECT_EQ(collision_sets(level).at(0).surface, "dirt");
  EXPECT_TRUE(groups.at(1).verdict.is_water_sheet());
  EXPECT_THAT(warning_lines(level.scene.warnings), ElementsAre(HasSubstr("soild")));
  EXPECT_THAT(level.scene.course.value().sections.at(0).normal, IsNear(vec3(0, 0, -1), 1e-6));
  ASSERT_EQ(paddock({"pack", save(), "-o", dir / "a.pdk"}).status, 0);
  EXPECT_THAT(run({kBinaryDir / "paddock-drive", dir / "a.pdk", "--headless", "--autopilot"}).out,
              HasSubstr("Finished: 2 laps"));
}

TEST_F(GltfReader, AStraightOpenCourseEndsAtItsLastGateAndIsNeverTheWrongWay) {
  gltf["nodes"][0] = {{"name", "Plane"}, {"mesh", 0}, {"scale", {400, 1, 400}}, {"translation", {-100, 0, -100}}};
  // They face against the course, as planes that were stood up by hand may.
  for (int i = 0; i < 3; ++i) {
    add_root_node(gltf, {{"name", fmt::format("gate {}", i)},
                         {"translation", {0, 3, 40 * i}},
                         {"scale", {15, 8, 1}},
                         {"rotation", {0, 1, 0, 0}}});
  }
  add_root_node(gltf, {{"name", "route [open]"}});
  const Course course = load(save()).scene.course.value();
  EXPECT_EQ(course.finish, 2U);
  for (const Section& section : course.sections) EXPECT_THAT(section.normal, IsNear(vec3(0, 0, 1), 1e-6));

  const Outcome driven = run({kBinaryDir / "paddock-drive", save(), "--headless", "--autopilot"});
  EXPECT_THAT(driven.out, HasSubstr("Finished: 1 lap"));
  EXPECT_THAT(driven.err, HasSubstr("nothing is solid, so it is read with --rules level"));
  const Outcome thrice = run({kBinaryDir / "paddock-drive", save(), "--headless", "--autopilot", "--laps", "3"});
  EXPECT_EQ(thrice.out, driven.out);
  EXPECT_THAT(thrice.err, HasSubstr("--laps has no effect on a point-to-point track"));

  ASSERT_EQ(paddock({"pack", save(), "-o", dir / "a.pdk"}).status, 0);
  EXPECT_THAT(run({kBinaryDir / "paddock-drive", dir / "a.pdk", "--headless"}).err, HasSubstr("has nothing solid"));
  const pdk::Scene scene = pdk::Pack::open_file(path_text(dir / "a.pdk")).scene(0);
  pdk_race race;
  pdk_race_begin(scene, 0, &race);
  for (const float z : {-5.0F, 5.0F}) {
    pdk_race_move(scene, &race, {0, 3, z - 9}, {0, 3, z});
    EXPECT_FALSE(race.wrong_way) << z;
    EXPECT_FALSE(pdk_race_is_wrong_way(scene, &race, {0, 0, 1}, {0, 0, 1})) << z;
    EXPECT_TRUE(pdk_race_is_wrong_way(scene, &race, {0, 0, -1}, {0, 0, -1})) << z;
  }
  EXPECT_EQ(race.gate, 0U);

  node_named(gltf, "gate 0")["name"] = "gate 0 [next=1/9]";
  node_named(gltf, "gate 2")["name"] = "gate 2 [next=0]";
  add_root_node(gltf, {{"name", "gate 9 [next=2]"}, {"translation", {30, 3, 40}}});
  EXPECT_EQ(load(save()).scene.course.value().finish, 2U) << "a branch is no finish, whatever its number";
}

TEST_F(GltfReader, TheAutopilotFindsTheNarrowGatesOfAShortRouteInAWideField) {
  gltf["nodes"][0] = {
      {"name", "Plane [road]"}, {"mesh", 0}, {"scale", {1600, 1, 1600}}, {"translation", {-400, 0, -400}}};
  for (int i = 0; i < 4; ++i)
    add_root_node(gltf, {{"name", fmt::format("route {}", i)}, {"translation", {0, 0, 40 * i}}});
  add_root_node(gltf, {{"name", "route [open]"}});
  EXPECT_THAT(run({kBinaryDir / "paddock-drive", save(), "--headless", "--autopilot"}).out,
              HasSubstr("Finished: 1 lap"));
}

TEST(NameTags, SurviveBlendersLimitAndItsCopies) {
  const Attributes tags{{"solid", ""}, {"surface", "a b]"}};
  const std::string name = tagged_name("아주아주아주아주아주아주아주아주 긴 [이름]", tags);
  EXPECT_LE(name.size(), kLongestEditableName);
  EXPECT_EQ(parse_tagged_name(name + ".001").tags, tags);
  EXPECT_EQ(parse_tagged_name(tagged_name("ends in a space ", tags)).base, "ends in a space ");
}

}  // namespace
}  // namespace paddock::test
