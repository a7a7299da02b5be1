#include "paddock/formats/3ds/3ds.h"
#include "paddock/scene/world_faces.h"
#include "support/exported.h"
#include "support/glb_editing.h"

namespace paddock::test {
namespace {

void expect_same_scenes(const fs::path& game, const fs::path& exports) {
  const Json before = paddock({"info", game, "--json"}).json()["scenes"];
  const Json after = paddock({"info", exports, "--json"}).json()["scenes"];
  ASSERT_EQ(after.size(), before.size());
  for (std::size_t i = 0; i < before.size(); ++i) {
    for (const char* key : {"id", "rules", "totals", "kart", "fog", "joints", "markers", "sky"})
      EXPECT_EQ(nlohmann::json(after[i].value(key, Json())), nlohmann::json(before[i].value(key, Json())))
          << before[i]["id"] << key;
    if (!before[i].contains("course")) continue;
    const Json &was = before[i]["course"], &is = after[i].at("course");
    for (const char* key : {"laps", "gates", "main_line_gates", "finish_gate", "grid_slots", "route_guessed"})
      EXPECT_EQ(is[key], was[key]) << key;
    EXPECT_NEAR(is["main_line_length"], was["main_line_length"], 0.01);
    for (const char* key : {"start_line", "start_direction"})
      EXPECT_THAT(vec3_of(is[key]), IsNear(vec3_of(was[key]), 1e-3)) << key;
  }
  EXPECT_EQ(plain_census(exports), plain_census(game));
}

class RoundTrip : public ::testing::Test {
 protected:
  Bytes exported(const std::string& id, const std::string& form = "editable") const {
    EXPECT_EQ(paddock({"export", game, "--only", id, "--collision", form, "-o", dir / form}).status, 0);
    return read_file(dir / form / (id + ".glb"));
  }

  TempDir dir;
  fs::path game = dir.put_demo_game();
};

TEST_F(RoundTrip, EveryFormWithCollisionComesBackTheSame) {
  for (const char* form : {"omi", "visible", "godot", "editable"}) {
    SCOPED_TRACE(form);
    ASSERT_EQ(paddock({"export", game, "--only", "*level1", "--only", "*comet", "--only", "*R01", "--collision", form,
                       "-o", dir / form})
                  .status,
              0);
    if (form == std::string_view("omi"))
      paddock({"pack", game, "--only", "*level1", "--only", "*comet", "--only", "*R01", "--max-texture", "1", "-o",
               dir / "chosen.pdk"});
    expect_same_scenes(dir / "chosen.pdk", dir / form);
  }
  expect_valid_gltf(dir / "editable");
}

TEST_F(RoundTrip, NamesAloneCarryTheCensusTheCourseAndTheUnits) {
  for (const std::string id : {"tracks/meadow_R01", "tracks/level1", "karts/comet"}) {
    const fs::path bare = dir.put("bare.glb", edited_glb(exported(id)));
    const ClassifiedScene before = load(game, id, ImageNeed::none), after = load(bare, {}, ImageNeed::none);
    EXPECT_EQ(plain_census(bare), plain_census(dir / "editable" / (id + ".glb"))) << id;
    EXPECT_EQ(after.scene.unit, before.scene.unit);
    EXPECT_THAT(transform_point(after.scene.to_source, {1, 2, 3}),
                IsNear(transform_point(before.scene.to_source, {1, 2, 3}), 1e-3));
    EXPECT_EQ(after.scene.markers.size(), before.scene.markers.size());
    EXPECT_EQ(after.scene.kart.value_or(Kart()).parameters.size(),
              before.scene.kart.value_or(Kart()).parameters.size());
    for (std::size_t i = 0; before.scene.course && i < before.scene.course->sections.size(); ++i)
      EXPECT_EQ(after.scene.course.value().sections.at(i).next, before.scene.course->sections[i].next);
  }
}

TEST_F(RoundTrip, TheTransformsOfTheCourseCount) {
  const Course before = load(game, "tracks/meadow_R01", ImageNeed::none).scene.course.value();
  const fs::path moved = dir.put("moved.glb", edited_glb(exported("tracks/meadow_R01"), [](Json& gltf) {
                                   move_node(node_named(gltf, "gate 0"), {3, 0, 0});
                                   move_node(node_named(gltf, "grid 1"), {-2, 0, 0});
                                 }));
  const Course after = load(moved, {}, ImageNeed::none).scene.course.value();
  EXPECT_THAT(after.sections[0].gate[0][0] - before.sections[0].gate[0][0], IsNear(vec3(3, 0, 0), 1e-3));
  EXPECT_THAT(after.sections[0].line[0].position - before.sections[0].line[0].position, IsNear(vec3(3, 0, 0), 1e-3));
  EXPECT_THAT(after.grid[1].position - before.grid[1].position, IsNear(vec3(-2, 0, 0), 0.1));
}

TEST_F(RoundTrip, AWallAcrossTheRoadIsFoundAndOneBesideItIsNot) {
  const Bytes glb = exported("tracks/meadow_R01");
  const auto check_with_wall = [&](float width) {
    return paddock({"check", "--strict=warnings", dir.put("walled.glb", edited_glb(glb, [&](Json& gltf) {
                                                            Json wall = node_named(gltf, "gate 2");
                                                            wall.erase("children");
                                                            wall["name"] = "block [wall]";
                                                            wall["scale"] = {width, 1, 1};
                                                            move_node(wall, {3, 0, 0});
                                                            add_root_node(gltf, wall);
                                                          }))});
  };
  const Outcome blocked = check_with_wall(20);
  EXPECT_EQ(blocked.status, 1);
  EXPECT_THAT(blocked.out, HasSubstr("route_blocked"));
  const Outcome open = check_with_wall(0.1F);
  EXPECT_EQ(open.status, 0) << open.out;
}

TEST_F(RoundTrip, ExportsBesideTheGameDoNotDoubleItsScenes) {
  const Json before = paddock({"ls", game, "--scenes", "--json"}).json()["scenes"];
  ASSERT_EQ(paddock({"export", game, "--only", "*comet", "--only", "*trophy", "-o", game / "out"}).status, 0);
  fs::copy(game / "out/karts/comet.glb", game / "loose.glb");
  EXPECT_EQ(paddock({"ls", game, "--scenes", "--json"}).json()["scenes"], before);
}

TEST_F(RoundTrip, FilesMergeAndRulesTellThemApart) {
  const fs::path floor = kOrdinaryFiles / "engines/floor.3ds", cube = kOrdinaryFiles / "engines/flat.3ds";
  const fs::path rules = dir.put(
      "rules.json", R"({"version": 1, "rules": [{"name": "a", "match": {"file": "floor"}, "set": {"solid": true}}]})");
  const auto totals = [](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"info", "--json"});
    return paddock(arguments).json()["scenes"];
  };
  const Json both = totals({floor, cube, "--merge", "all", "--rules", rules});
  ASSERT_EQ(both.size(), 1U);
  EXPECT_EQ(both[0]["id"], "all");
  EXPECT_EQ(both[0]["totals"]["collision"], totals({floor})[0]["triangles"]);
  EXPECT_EQ(both[0]["triangles"],
            totals({floor})[0]["triangles"].get<int>() + totals({cube})[0]["triangles"].get<int>());
}

TEST_F(RoundTrip, ARouteAloneMakesACourse) {
  tds::Document field;
  field.meshes.push_back({.name = "field",
                          .points = {{-200, -200, 2}, {200, -200, 2}, {200, 200, 2}, {-200, 200, 2}},
                          .faces = {{{0, 1, 2}, 0}, {{0, 2, 3}, 0}}});
  std::vector<std::string> command{
      "pack",    dir.put("field.3ds", tds::write(field)),
      "-o",      dir / "a.pdk",
      "--route", dir.put("r.csv", "0,0,100\n100,0,100\n100,0,-100\n-100,0,-100\n-100,0,100\n")};
  std::vector<double> seconds;
  for (const char* flag : {"--quiet", "--open"}) {
    command.emplace_back(flag);
    ASSERT_EQ(paddock(command).status, 0);
    const Json result =
        run({kBinaryDir / "paddock-drive", dir / "a.pdk", "--headless", "--autopilot", "--json"}).json();
    EXPECT_EQ(result["finished"], true);
    seconds.push_back(result["lap_times"].at(0));
  }
  EXPECT_LT(seconds[1], seconds[0]);
  EXPECT_THAT(load(dir / "a.pdk").scene.course.value().sections[0].line[0].position, IsNear(vec3(0, 2, 100), 1e-4));
  dir.put("r.csv", "900,0,0\n900,0,90\n990,0,0\n");
  EXPECT_THAT(paddock(command).err, HasSubstr("are over ground"));
}

TEST(RoundTripOfSamples, EveryTrackComesBackAndNoneIsCalledBlocked) {
  REQUIRE_SAMPLES();
  REQUIRE_RELEASE_BUILD();
  const TempDir dir;
  const fs::path game = samples_dir() / "kartrider/game";
  for (const char* form : {"omi", "editable"}) {
    ASSERT_EQ(paddock({"export", game, "--collision", form, "-o", dir / form}).status, 0);
    expect_same_scenes(game, dir / form);
  }
  EXPECT_THAT(paddock({"check", game, samples_dir() / "omt"}).out,
              ::testing::AllOf(HasSubstr("village_R01"), Not(HasSubstr("route_blocked"))));
}

}  // namespace
}  // namespace paddock::test
