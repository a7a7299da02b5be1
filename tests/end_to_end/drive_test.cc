#include "drive/autopilot.h"
#include "paddock/classify/classify.h"
#include "support/packed.h"

namespace paddock::test {
namespace {

Outcome paddock_drive(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), kBinaryDir / "paddock-drive");
  return run(arguments);
}

/// A field of one class, 2,000 across. The kart starts near its corner, facing +Z.
Scene field(const std::string& material_class) {
  return scene_of({{material_class, {vec3(-1000, 0, -1000), vec3(0, 0, 2000), vec3(1000, 0, -1000)}}});
}

/// Each material's name is its class, and all but water is solid.
struct Playground {
  explicit Playground(Scene scene) : packed(by_name(std::move(scene))), track(packed.scene), game(track) {}

  static ClassifiedScene by_name(Scene scene) {
    ClassifiedScene result = classified(std::move(scene), builtin_rules("level"));
    for (FaceGroup& group : result.classification.groups) {
      group.verdict.material_class = material_of(result.scene, group).name;
      if (group.verdict.material_class == "water") group.verdict.tag = Tag::none;
    }
    return result;
  }

  const drive::Kart& hold(const drive::Controls& controls, double seconds) {
    for (const double end = game.seconds() + seconds; game.seconds() < end;) game.step(controls);
    return game.kart();
  }

  Packed packed;
  drive::Track track;
  drive::Game game;
};

/// A road with one more face on it.
Scene road_with(const std::string& name, const Triangle& face) {
  return scene_of({{"road", {vec3(-1000, 0, -1000), vec3(0, 0, 2000), vec3(1000, 0, -1000)}}, {name, face}});
}

Triangle pad_at(float height) { return {vec3(-50, height, 10), vec3(0, height, 200), vec3(50, height, 10)}; }

TEST(Kart, DrivesSteersBrakesAndReverses) {
  Playground on(field("road"));
  EXPECT_THAT(on.hold({}, 1).pose().position, IsNear(vec3(0), 1e-3));
  EXPECT_GT(on.hold({.throttle = true}, 3).speed(), 35);
  EXPECT_GT(on.hold({.throttle = true, .left = true}, 0.5).pose().forward.x, 0.3);
  EXPECT_LT(on.hold({.brake = true}, 2).speed(), -3);
}

TEST(Kart, ClassesChangeTheHandling) {
  const auto top_speed = [](Scene scene) { return Playground(std::move(scene)).hold({.throttle = true}, 3).speed(); };
  EXPECT_LT(top_speed(road_with("water", pad_at(0.5F))), 0.6 * top_speed(field("road")));
  EXPECT_GT(top_speed(road_with("boost", pad_at(0.01F))), 1.4 * top_speed(field("road")));
  const auto slide = [](const std::string& material_class) {
    Playground on(field(material_class));
    on.hold({.throttle = true}, 2);
    const drive::Kart& kart = on.hold({.throttle = true, .left = true}, 0.6);
    return glm::distance(kart.velocity(), kart.pose().forward * kart.speed());
  };
  EXPECT_GT(slide("ice"), slide("dirt"));
  EXPECT_GT(slide("dirt"), slide("road"));
  EXPECT_GT(Playground(road_with("jump", pad_at(0.01F))).hold({.throttle = true}, 1.2).pose().position.y, 2);
}

TEST(Kart, AWallStopsIt) {
  Playground on(road_with("barrier", {vec3(-50, 0, 80), vec3(0, 9, 80), vec3(50, 0, 80)}));
  EXPECT_NEAR(on.hold({.throttle = true}, 10).pose().position.z, 79, 0.5);
}

TEST(Kart, ResetFacesAndFallsRespawnIt) {
  Playground reset(road_with("reset", pad_at(0.01F)));
  reset.hold({.throttle = true}, 1.2);
  EXPECT_EQ(reset.game.respawns(), 1);
  Playground ledge(scene_of({{"road", pad_at(0)}}));
  ledge.hold({.throttle = true}, 6);
  EXPECT_EQ(ledge.game.respawns(), 1);
}

TEST(Autopilot, FinishesEveryMadeTrackWithoutARespawn) {
  const TempDir dir;
  ASSERT_EQ(paddock({"pack", dir.put_demo_game(), kTestData / "omt/made-track.omt", "-o", dir / "a.pdk"}).status, 0);
  for (const std::string scene : {"meadow_R01", "meadow_R01.reverse", "level1", "made-track"}) {
    const std::vector<std::string> command{dir / "a.pdk", "--scene", scene,    "--autopilot",
                                           "--headless",  "--json",  "--laps", "2"};
    const Outcome outcome = paddock_drive(command);
    ASSERT_EQ(outcome.status, 0) << scene << outcome.err;
    EXPECT_EQ(outcome.json()["finished"], true) << scene;
    EXPECT_EQ(outcome.json()["lap_times"].size(), 2) << scene;
    EXPECT_EQ(outcome.json()["respawns"], 0) << scene;
    if (scene != "level1") continue;
    EXPECT_EQ(paddock_drive(command).out, outcome.out);
    expect_fits_schema("drive", outcome.out);
  }
}

TEST(Autopilot, FinishesTheSampleCoursesWithoutARespawn) {
  REQUIRE_SAMPLES();
  const TempDir dir;
  ASSERT_EQ(paddock({"pack", samples_dir() / "kartrider/game", "--collision-only", "-o", dir / "a.pdk"}).status, 0);
  for (const std::string scene : {"forest_I01", "village_R01", "village_I01", "desert_I02"}) {
    const Outcome outcome =
        paddock_drive({dir / "a.pdk", "--scene", scene, "--autopilot", "--headless", "--json", "--laps", "1"});
    EXPECT_EQ(outcome.json()["finished"], true) << scene << outcome.err;
    EXPECT_EQ(outcome.json()["respawns"], 0) << scene;
  }
}

TEST(Drive, AScreenshotShowsTheSkyTheKartAndTheRoad) {
  const TempDir dir;
  ASSERT_EQ(paddock({"pack", dir.put_demo_game(), "--only", "meadow_R01", "--only", "comet", "--paint", "ff00ff", "-o",
                     dir / "a.pdk"})
                .status,
            0);
  ASSERT_EQ(paddock_drive({dir / "a.pdk", "--headless", "--seconds", "0.1", "--screenshot", dir / "a.png"}).status, 0);
  const Pixels frame = read_picture_file(dir / "a.png");
  EXPECT_GT(share_of(frame, [](Rgba c) { return c[2] > 180 && c[2] > c[0] + 30 && c[1] > 100; }), 0.02) << "blue sky";
  EXPECT_GT(share_of(frame, [](Rgba c) { return c[0] > 150 && c[1] < 60 && c[2] > 150; }), 0.001) << "the kart's paint";
  EXPECT_GT(share_of(frame, [](Rgba c) { return c[1] > 40 && c[1] < 130 && std::abs(c[0] - c[2]) < 20; }), 0.2)
      << "asphalt";
}

TEST(Drive, EndsWhenStuckAndNamesWhatIsWrong) {
  const TempDir dir;
  ASSERT_EQ(paddock({"pack", kTestData / "omt/made-track.omt", "-o", dir / "a.pdk"}).status, 0);
  const Outcome idle = paddock_drive({dir / "a.pdk", "--headless", "--json", "--screenshot", dir / "a.png"});
  EXPECT_EQ(idle.status, 1);
  EXPECT_EQ(idle.json()["finished"], false);
  EXPECT_EQ(read_picture_file(dir / "a.png").width, 960);
  EXPECT_THAT(paddock_drive({dir / "a.pdk", "--headless", "--scene", "made-trak"}).err, HasSubstr("try: made-track"));
  EXPECT_THAT(paddock_drive({dir / "a.pdk", "--headless", "--screenshot", dir / "a.pdk"}).err,
              HasSubstr("not replaced"));
  EXPECT_EQ(paddock_drive({dir / "a.png", "--headless"}).status, 1);
}

}  // namespace
}  // namespace paddock::test
