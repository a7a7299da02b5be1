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
  const auto scrolling_textures = [](const Scene& scene) {
    std::size_t count = 0;
    for (const Animation& animation : scene.animations)
      count += std::ranges::count(animation.channels, ChannelPath::uv_offset, &Channel::path);
    return count;
  };
  EXPECT_EQ(scrolling_textures(load(dir / "track.pdk").scene), scrolling_textures(original.scene));
  EXPECT_THAT(read_text(dir / "track.pdk"), Not(HasSubstr(game.string())));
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

void expect_mod_from_blender(const fs::path& game, const std::string& track, const std::string& kart) {
  if (run({"sh", "-c", "command -v blender"}).status != 0) GTEST_SKIP() << "Blender is not installed";
  const TempDir dir;
  const Outcome blender =
      run({"blender", "-b", "--factory-startup", "--python-exit-code", "1", "-P",
           kSourceDir / "tests/blender/make_mod.py", "--", kBinaryDir / "paddock", game, track, kart, dir.path()});
  ASSERT_EQ(blender.status, 0) << blender.out << blender.err;
  EXPECT_THAT(blender.out, HasSubstr("The autopilot has finished a lap"));
  EXPECT_THAT(blender.out, Not(HasSubstr("by their names")));
  const auto race = [&](std::vector<std::string> input) {
    input.insert(input.begin(), {kBinaryDir / "paddock-drive", "--scene", "Harbour Run", "--kart", kart, "--headless",
                                 "--autopilot", "--json"});
    return run(input).json();
  };
  const Json tried = race({game, "--mod", dir / "mod"});
  EXPECT_EQ(tried["finished"], true);
  EXPECT_EQ(tried["lap_times"].size(), 2U);

  fs::create_directory(dir / "Data");
  ASSERT_EQ(paddock({"repack", game, dir / "harbour.pdkmod", "-o", dir / "repacked"}).status, 0);
  for (const fs::path& folder : {dir / "repacked", game})
    fs::copy(folder, dir / "Data", fs::copy_options::skip_existing | fs::copy_options::recursive);
  EXPECT_EQ(race({dir / "Data"}), tried);
  EXPECT_NEAR(load(dir / "Data", kart).scene.kart.value().half_width,
              1.25 * load(game, kart).scene.kart.value().half_width, 1e-4);

  dir.put(fs::path("changes/kart_") / fs::path(kart).filename() / "model.glb", read_file(dir / "untouched.glb"));
  EXPECT_THAT(paddock({"repack", game, dir / "changes", "-o", dir / "none"}).err, HasSubstr("nothing in"));
}

TEST(Blender, ANewTrackAndAWiderKartBecomeAModOfTheDemo) {
  REQUIRE_RELEASE_BUILD();
  const TempDir dir;
  expect_mod_from_blender(dir.put_demo_game() / "Data", "meadow_R50", "karts/comet");
}

TEST(Blender, AndOfTheSampleGame) {
  REQUIRE_RELEASE_BUILD();
  REQUIRE_SAMPLES();
  expect_mod_from_blender(samples_dir() / "kartrider/game/Data", "village_R50", "karts/cotton1");
}

TEST(ThreeJs, TheExampleFindsTheGroundAndTheGates) {
  REQUIRE_RELEASE_BUILD();
  const TempDir dir;
  paddock({"export", dir.put_demo_game(), "--only", "meadow_R01", "-o", dir / "out"});
  EXPECT_EQ(node("use-three.mjs", {dir / "out/tracks/meadow_R01.glb"}).json(),
            (Json{{"gates", 40}, {"under_start", "ground"}, {"forwards", true}, {"backwards", false}}));
}

TEST(Godot, AFloorHoldsADoorKeepsItsTurnAndTheExampleLapsUnderItsSky) {
  REQUIRE_RELEASE_BUILD();
  const std::string godot = std::getenv("PADDOCK_GODOT") ? std::getenv("PADDOCK_GODOT") : "godot";
  if (!run({"sh", "-c", R"("$0" --version)", godot}).out.starts_with("4."))
    GTEST_SKIP() << "no Godot 4; set PADDOCK_GODOT";
  const TempDir dir;
  const fs::path project = dir / "project";
  fs::copy(kSourceDir / "tools/godot", project, fs::copy_options::recursive);
  fs::copy(kSourceDir / "tests/godot/check_scenes.gd", project);
  ASSERT_EQ(paddock({"export", dir.put_demo_game(), "--only", "meadow_R01", "-o", project}).status, 0);
  ASSERT_EQ(paddock({"export", kOrdinaryFiles / "engines", "--rules", "level", "-o", dir / "out"}).status, 0);
  expect_succeeds({godot, "--headless", "--path", project, "--import"});

  const std::string printed =
      run({godot, "--headless", "--path", project, "--quit-after", "600", "-s", "check_scenes.gd", "--",
           dir / "out/floor.glb", dir / "out/hidden-door.glb", "res://tracks/meadow_R01.glb"})
          .out;
  ASSERT_THAT(printed, HasSubstr("RESULT {"));
  const Json result = Json::parse(printed.substr(printed.find('{')));
  EXPECT_EQ(result["floors"], 4);
  EXPECT_THAT(vec3_of(result["door_axis"]), IsNear(vec3(0, 0, 1), 1e-4));
  EXPECT_EQ(std::tuple(result["gates"], result["sky_meshes"], result["playing"]), std::tuple(40, 1, 2));
  EXPECT_THAT(run({godot, "--headless", "--path", project, "--fixed-fps", "60", "--quit-after", "9000", "--",
                   project / "tracks/meadow_R01.glb", "--autopilot"})
                  .out,
              ::testing::ContainsRegex("Lap 2: [0-9.]+ s, over road, boost, ice"));
}

TEST(Engines, GetNothingOnWhichTheirImportersFail) {
  const TempDir dir;
  expect_succeeds({"python3", kSourceDir / "tests/motion/moving_game.py", dir / "moving"});
  ASSERT_EQ(paddock({"export", dir.put_demo_game(), dir / "moving/game", kOrdinaryFiles / "engines", "-o", dir / "out"})
                .status,
            0);
  std::size_t hidden = 0;
  for (const fs::path& path : files_under(dir / "out", ".glb")) {
    Json gltf = Exported(path).json();
    std::set<int> used;
    for (const Json& node : gltf["nodes"]) {
      for (const Json& primitive :
           node.contains("mesh") ? gltf["meshes"][node["mesh"].get<int>()]["primitives"] : Json())
        used.insert(primitive.value("material", -1));
      if (node.value("scale", Json()) != Json({0, 0, 0})) continue;
      ++hidden;
      EXPECT_FALSE(node.contains("rotation")) << path;
    }
    for (int i = 0; i < std::ssize(gltf["materials"]); ++i) EXPECT_TRUE(used.contains(i)) << path << i;
  }
  EXPECT_GT(hidden, 0U);

  ASSERT_EQ(paddock({"export", kOrdinaryFiles / "engines/floor.3ds", "--rules", "level", "-o", dir / "level"}).status,
            0);
  const auto backing = Exported(dir / "level/floor.glb").faces("backing");
  ASSERT_EQ(backing.size(), 2U);
  EXPECT_GT(area_normal(backing[0].corners).y, 0);
  EXPECT_EQ(triangles_with_tag(load(dir / "level/floor.glb"), Tag::ceiling).size(), 2U);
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
