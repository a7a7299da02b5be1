#include "paddock/gltf/gltf.h"
#include "paddock/classify/classify.h"
#include "support/exported.h"

namespace paddock::test {
namespace {

ClassifiedScene sample_level() {
  const RuleSet rules = with_base(parse_rules(R"({"rules": [
      {"match": {"material": "glass"}, "set": {"drawn": false}},
      {"match": {"material": "note"}, "set": {"drawn": false, "solid": false}},
      {"match": {"material": "horn"}, "set": {"role": "trigger"}}]})",
                                              "f"),
                                  "level");
  Scene scene =
      scene_of({{"road", kFloor}, {"glass", kWall}, {"note", kFloor}, {"horn", kFloor}, {"Ferris_Wheel01", kWall}});
  scene.materials[0].attributes = {{"surface", "BS1.5"}};
  scene.nodes[0].transform.translation = {0, 5, 0};
  return classified(scene, rules);
}

TEST(Gltf, EachFaceGoesWhereItsVerdictSays) {
  const Exported gltf(make_glb(sample_level(), CollisionForm::omi));
  EXPECT_EQ(gltf.faces("visual").size(), 2U);
  EXPECT_EQ(gltf.faces("hidden").size(), 1U);
  EXPECT_EQ(gltf.json()["scenes"].size(), 2U);
  EXPECT_EQ(gltf.nodes_with_role("trigger").size(), 1U);
  EXPECT_EQ(gltf.collision_counts().at("wall"), 2U);
  const Json ground = gltf.nodes_with_role("collision").at(0);
  EXPECT_FALSE(ground.contains("mesh"));
  EXPECT_EQ(ground["extras"],
            (Json{{"role", "collision"}, {"collision", "ground"}, {"material_class", "road"}, {"surface", "BS1.5"}}));
  EXPECT_EQ(gltf.faces("collision").at(0).corners[0], vec3(0, 5, 0));
}

TEST(Gltf, EqualArraysAreStoredOnceAndOddNamesStayText) {
  const std::string odd = "a\"b\\c{\n도로";
  const Exported gltf(
      make_glb(classified(scene_of({{"one", kFloor}, {odd, kFloor}, {"three", kWall}}), builtin_rules("model")),
               CollisionForm::none));
  const auto positions = [&](int mesh) {
    return gltf.json()["meshes"][mesh]["primitives"][0]["attributes"]["POSITION"];
  };
  EXPECT_EQ(positions(0), positions(1));
  EXPECT_NE(positions(0), positions(2));
  EXPECT_EQ(gltf.nodes_with_role("visual").at(1)["extras"]["source_name"], odd);
}

TEST(Gltf, TheOtherCollisionFormsUseOneMechanismEach) {
  const Exported visible(make_glb(sample_level(), CollisionForm::visible));
  EXPECT_FALSE(visible.json().contains("extensions"));
  EXPECT_EQ(visible.json()["materials"][visible.faces("collision").at(0).material]["extras"]["material_class"], "road");
  EXPECT_EQ(visible.faces("trigger").size(), 1U);

  const Exported godot(make_glb(sample_level(), CollisionForm::godot));
  EXPECT_FALSE(godot.json().contains("extensions"));
  EXPECT_EQ(godot.nodes_with_role("collision").at(0)["name"], "ground road BS1.5-colonly");
  const Json wheel = godot.nodes_with_role("visual").at(1);
  EXPECT_EQ(wheel["name"], "Ferris Wheel01");
  EXPECT_EQ(wheel["extras"]["source_name"], "Ferris_Wheel01");

  EXPECT_THAT(Exported(make_glb(sample_level(), CollisionForm::none)).nodes_with_role("collision"), IsEmpty());
}

TEST(Gltf, EdgeCasesPassTheValidator) {
  const TempDir dir;
  Scene large = scene_of({{"", kFloor}});
  Primitive& primitive = large.meshes[0].primitives[0];
  primitive.positions.resize(65536, vec3(1));
  primitive.faces.push_back({0, 1, 65535});
  dir.put("large.glb", make_glb(classified(large, builtin_rules("model")), CollisionForm::omi));
  dir.put("empty.glb", make_glb({}, CollisionForm::omi));
  dir.put("all.glb",
          make_glb(load(kTestData / "kartrider/all_classes.1s", {}, ImageNeed::files), CollisionForm::visible));
  for (const NamedBytes& file : make_gltf_files(load(kTestData / "kartrider/all_classes.1s", {}, ImageNeed::files),
                                                CollisionForm::omi, "도 #1%")) {
    dir.put(file.path, file.bytes);
  }
  expect_valid_gltf(dir.path());
}

TEST(Gltf, TheValidatorCanFail) {
  const TempDir dir;
  const Outcome outcome =
      node("validate-gltf.mjs", {dir.put("a.gltf", R"({"asset": {"version": "2.0"}, "scene": 3})")});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("UNRESOLVED_REFERENCE"));
}

}  // namespace
}  // namespace paddock::test
