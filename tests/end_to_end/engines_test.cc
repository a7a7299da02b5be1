#include "paddock/scene/world_faces.h"
#include "support/exported.h"
#include "support/glb_editing.h"

namespace paddock::test {
namespace {

void expect_blender_round_trip(const fs::path& game, const std::string& id) {
  if (run({"sh", "-c", "command -v blender"}).status != 0) GTEST_SKIP() << "Blender is not installed";
  const TempDir dir;
  const Outcome blender =
      run({"blender", "-b", "--factory-startup", "--python-exit-code", "1", "-P",
           kSourceDir / "tests/blender/edit_track.py", "--", kBinaryDir / "paddock", game, id, dir.path()});
  ASSERT_EQ(blender.status, 0) << blender.err;
  const Json edits = read_json(dir / "edits.json");
  const ClassifiedScene original = load(game, id);
  const auto expect_both_edits = [&](const ClassifiedScene& edited, std::size_t new_gates) {
    const auto height_of = [](const ClassifiedScene& scene) {
      double sum = 0;
      for (const Tag tag : {Tag::ground, Tag::wall, Tag::ceiling}) {
        for (const Triangle& triangle : triangles_with_tag(scene, tag)) sum += centroid(triangle).y;
      }
      return sum;
    };
    EXPECT_NEAR(height_of(edited) - height_of(original), 50.0 * edits["wall_faces"].get<double>(), 1);
    const auto repainted =
        std::ranges::find(edited.scene.materials, edits["texture"].get<std::string>(), &Material::name);
    ASSERT_NE(repainted, edited.scene.materials.end());
    EXPECT_EQ(repainted->image->pixels.at(0, 0), (Rgba{255, 0, 255, 255}));
    EXPECT_EQ(edited.scene.course.value().sections.size(), original.scene.course.value().sections.size() + new_gates);
  };
  expect_both_edits(load(dir / "edited.glb"), 0);
  expect_both_edits(load(dir / "track.pdk"), 1);
  EXPECT_EQ(run({kBinaryDir / "paddock-drive", dir / "track.pdk", "--headless", "--autopilot", "--laps", "1", "--json"})
                .json()["finished"],
            true);

  fs::create_directory(dir / "Data");
  for (const fs::path& folder : {dir / "repacked", game})
    fs::copy(folder, dir / "Data", fs::copy_options::skip_existing | fs::copy_options::recursive);
  const ClassifiedScene modded = load(dir / "Data", id);
  expect_both_edits(modded, 1);
  EXPECT_THAT(collision_sets(modded), Contains(::testing::Field(&CollisionSet::material_class, "metal")));

  dir.put(fs::path("changes/track_") / fs::path(id).filename() / "track.glb", read_file(dir / "untouched.glb"));
  EXPECT_THAT(paddock({"repack", game, dir / "changes", "-o", dir / "none"}).err, HasSubstr("nothing in"));
}

TEST(Blender, TheDemoTrackGoesThereAndBack) {
  REQUIRE_RELEASE_BUILD();
  const TempDir dir;
  expect_blender_round_trip(dir.put_demo_game() / "Data", "tracks/meadow_R01");
}

TEST(Blender, ASampleTrackGoesThereAndBack) {
  REQUIRE_RELEASE_BUILD();
  REQUIRE_SAMPLES();
  expect_blender_round_trip(samples_dir() / "kartrider/game/Data", "tracks/village_R01");
}

TEST(ThreeJs, TheExampleFindsTheGroundAndTheGates) {
  REQUIRE_RELEASE_BUILD();
  const TempDir dir;
  paddock({"export", dir.put_demo_game(), "--only", "meadow_R01", "-o", dir / "out"});
  EXPECT_EQ(node("use-three.mjs", {dir / "out/tracks/meadow_R01.glb"}).json(),
            (Json{{"gates", 40}, {"under_start", "ground"}, {"forwards", true}, {"backwards", false}}));
}

TEST(Engines, GetNormalsLightAndNothingToTripOver) {
  const TempDir dir;
  ASSERT_EQ(paddock({"export", kOrdinaryFiles / "engines", "-o", dir.path()}).status, 0);
  const auto gltf = [&](const std::string& name) { return Exported(dir / (name + ".glb")).json(); };
  EXPECT_TRUE(gltf("flat")["meshes"][0]["primitives"][0]["attributes"].contains("NORMAL"));
  EXPECT_EQ(gltf("hidden-animation")["animations"][0]["channels"].size(), 1U) << "none for the hidden node";
  EXPECT_GT(gltf("lit")["extensions"]["KHR_lights_punctual"]["lights"][0]["intensity"].get<double>(), 1000);
  for (const std::string version : {"3", "4"}) {
    const Json json = gltf("names-godot" + version);
    for (const char* table : {"nodes", "meshes"}) {
      for (const Json& item : json[table]) {
        std::string name = (table[0] == 'm' ? "file_" : "") + fold_case(item["name"].get<std::string>());
        if (version == "3")
          std::erase_if(name, [](char c) { return (c < 'a' || c > 'z') && c != ' ' && c != '_' && c != '-'; });
        EXPECT_THAT(name, Not(::testing::ContainsRegex("[-_.:/%](col|colonly|wheel|rigid|vehicle|noimp)[0-9_ ]*$")));
      }
    }
  }
}

}  // namespace
}  // namespace paddock::test
