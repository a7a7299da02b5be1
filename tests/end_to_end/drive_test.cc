#include <set>
#include "support/playground.h"

namespace paddock::test {
namespace {

Outcome paddock_drive(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), kBinaryDir / "paddock-drive");
  return run(arguments);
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

TEST(Autopilot, LapsWithEveryHandling) {
  const TempDir dir;
  ASSERT_EQ(paddock({"pack", dir.put_demo_game(), "--only", "level1", "-o", dir / "a.pdk"}).status, 0);
  std::set<double> times;
  for (const std::string_view handling : drive::kHandlingNames) {
    const Json result = paddock_drive({dir / "a.pdk", "--handling", std::string(handling), "--autopilot", "--headless",
                                       "--json", "--laps", "1"})
                            .json();
    EXPECT_EQ(result["respawns"], 0) << handling;
    times.insert(result["lap_times"].at(0).get<double>());
  }
  EXPECT_EQ(times.size(), drive::kHandlingNames.size());
}

TEST(Autopilot, LapsAsFastAtAnyScaleWithTheHandlingOfClasses) {
  const TempDir dir;
  const fs::path game = dir.put_demo_game();
  const auto lap_at = [&](const char* scale) {
    paddock({"pack", game, "--only", "meadow_R01", "--collision-only", "--scale", scale, "-o", dir / "a.pdk"});
    return paddock_drive({dir / "a.pdk", "--handling", "classes", "--autopilot", "--headless", "--json", "--laps", "1"})
        .json()["lap_times"]
        .at(0)
        .get<double>();
  };
  EXPECT_NEAR(lap_at("10"), lap_at("1"), 1);
}

TEST(Autopilot, LapsAllTheSampleTracksWithoutARespawn) {
  REQUIRE_SAMPLES();
  const Outcome outcome = paddock({"check", samples_dir() / "kartrider/game", "--drive"});
  for (const std::string scene : {"desert_I02", "forest_I01", "ice_R01", "village_I01", "village_R01"})
    EXPECT_THAT(outcome.out, ::testing::ContainsRegex(scene + ": lapped in [0-9.]+ s, 0 respawns"));
}

TEST(Autopilot, CheckSaysWhereItStuck) {
  const TempDir dir;
  ClassifiedScene track = load(dir.put_demo_game(), "tracks/meadow_R01", ImageNeed::none);
  Section& section = track.scene.course.value().sections[2];
  for (Triangle& facet : section.gate) {
    for (vec3& corner : facet) corner.y += 500;
  }
  const Outcome outcome = paddock({"check", dir.put("a.pdk", make_pack({&track, 1})), "--drive", "--json", "--strict"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("not_lapped"));
  expect_fits_schema("check", outcome.out);
}

TEST(Runs, AReplayGivesTheSameTraceBitForBit) {
  const TempDir dir;
  ASSERT_EQ(
      paddock({"pack", dir.put_demo_game(), "--only", "meadow_R01", "--only", "comet", "-o", dir / "a.pdk"}).status, 0);
  for (const std::string_view handling : drive::kHandlingNames) {
    ASSERT_EQ(paddock_drive({dir / "a.pdk", "--handling", std::string(handling), "--autopilot", "--headless",
                             "--seconds", "4", "--record", dir / "run.json", "--trace", dir / "a.csv"})
                  .status,
              0);
    ASSERT_EQ(
        paddock_drive({dir / "a.pdk", "--headless", "--replay", dir / "run.json", "--trace", dir / "b.csv"}).status, 0);
    EXPECT_GT(fs::file_size(dir / "a.csv"), 40'000U);
    EXPECT_TRUE(read_text(dir / "a.csv") == read_text(dir / "b.csv")) << handling;
  }
  expect_fits_schema("run", read_text(dir / "run.json"));
}

TEST(Runs, ARaceOfOneLapHasOneTimeButAnEarlierRunKeepsItsTwo) {
  const TempDir dir;
  const fs::path game = dir.put_demo_game();
  const Json raced = paddock_drive({game, "--scene", "meadow_R01", "--laps", "1", "--boosters", "three", "--autopilot",
                                    "--headless", "--json", "--record", dir / "run.json"})
                         .json();
  EXPECT_EQ(raced["lap_times"][0], raced["time"]);
  Json run_file = read_json(dir / "run.json");
  expect_fits_schema("run", run_file.dump());
  EXPECT_EQ(paddock_drive({game, "--headless", "--json", "--replay", dir / "run.json"}).json(), raced);

  ASSERT_EQ(run_file.erase("first_lap_from_signal"), 1U);
  const Json earlier =
      paddock_drive({game, "--headless", "--json", "--replay", dir.put("old.json", run_file.dump())}).json();
  EXPECT_EQ(earlier["time"], raced["time"]);
  EXPECT_LT(earlier["lap_times"][0], raced["time"]);
}

TEST(Drive, AHeadlessRunLeavesTheUsersFolderAloneAndNeedsAnInput) {
  const TempDir dir;
  expect_succeeds({"env", "XDG_DATA_HOME=" + path_text(dir / "data"), kBinaryDir / "paddock-drive",
                   kTestData / "omt/made-track.omt", "--headless", "--autopilot", "--laps", "1"});
  EXPECT_FALSE(exists(dir / "data"));
  EXPECT_EQ(paddock_drive({"--headless"}).status, 2);
}

TEST(Drive, TheTestGroundIsFlatAndHasTheVehiclesOwnHandling) {
  const TempDir dir;
  const fs::path game = dir.put_demo_game();
  for (const auto& [vehicle, handling] : {std::pair("comet", "kartrider"), {"van", "mechanix"}}) {
    expect_succeeds({kBinaryDir / "paddock-drive", game, "--scene", "Test Ground", "--kart", vehicle, "--headless",
                     "--seconds", "1", "--record", dir / "run.json"});
    Json run_file = read_json(dir / "run.json");
    EXPECT_EQ(run_file["handling"], handling);
    run_file.update({{"duration_ms", 10'000}, {"events", {{0, "throttle", "down"}}}});
    expect_succeeds({kBinaryDir / "paddock-drive", game, "--headless", "--replay", dir.put("on.json", run_file.dump()),
                     "--trace", dir / "a.csv"});
    const std::vector<std::string> last = split(split(trim(read_text(dir / "a.csv")), '\n').back(), ',');
    EXPECT_NEAR(std::stod(last[2]), 0, 0.02);
    EXPECT_GT(std::stod(last[6]), 10);
  }
}

class Replays : public ::testing::Test {
 protected:
  Outcome replay(const std::string& text) const {
    const ClassifiedScene scene = playground_scene({field()});
    return paddock_drive({dir.put("a.pdk", make_pack({&scene, 1})), "--headless", "--replay", dir.put("run.json", text),
                          "--trace", dir / "a.csv"});
  }
  /// The time, the position and the velocity.
  std::vector<double> last_row() const {
    const std::string trace = read_text(dir / "a.csv");
    const std::vector<double> row = Json::parse("[" + trace.substr(trace.rfind('\n', trace.size() - 2)) + "]");
    return {row.begin(), row.begin() + 7};
  }

  TempDir dir;
};

TEST_F(Replays, TheVehiclesParametersCount) {
  for (const double force : {1200, 3200}) {
    ASSERT_EQ(replay(fmt::format(R"({{"version": 1, "handling": "kartrider", "duration_ms": 20000, "start": {{}},
      "vehicle": {{"parameters": {{"ForwardAccelForce": {}}}}}, "events": [[0, "throttle", "down"]]}})",
                                 force))
                  .status,
              0);
    EXPECT_EQ(last_row()[0], 20'000);
    EXPECT_NEAR(last_row()[6], std::sqrt(9 + 2 * force) - 3, 0.02) << "thrust = 3 v + 0.5 v v";
  }
}

TEST_F(Replays, TheFirstVersionStillDrivesAsItDid) {
  ASSERT_EQ(replay(read_text(kTestData / "golden/run-v1.json")).status, 0);
  EXPECT_THAT(last_row(), ::testing::Pointwise(::testing::DoubleNear(0.01),
                                               {3000.0, 192.285, -0.026, -570.694, 5.586, 0.02, -52.453}));
}

TEST_F(Replays, ABadRunNamesItsKeyAndWritesNothing) {
  for (const auto& [members, named] :
       std::map<std::string, std::string>{{R"("frame_ms": 0)", "frame_ms"},
                                          {R"("events": [[0, "throtle", "down"]])", "throttle"},
                                          {R"("start": {"position": [1, 2]})", "position"},
                                          {R"("start": {"orientation": [0, 0, 0, 0]})", "orientation"},
                                          {R"("vehicle": {"parameters": {"Mass": 0}})", "Mass"},
                                          {R"("vehicel": {})", "vehicel"}}) {
    const Outcome outcome = replay(R"({"version": 1, "handling": "kartrider", "duration_ms": 10, )" + members + "}");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, ::testing::AllOf(HasSubstr("run.json"), HasSubstr(named)));
  }
  EXPECT_THAT(replay(R"({"version": 2, "new": 1})").err, HasSubstr("version 1"));
  EXPECT_FALSE(exists(dir / "a.csv"));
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

/// The demo game, with a second kart whose thrust differs by region.
class Lineups : public ::testing::Test {
 protected:
  void SetUp() override {
    expect_succeeds({"python3", kSourceDir / "tests/motion/moving_game.py", dir / "more"});
    for (const char* folder : {"kart_", "character_"})
      fs::copy(dir / "more/game" / folder, game / folder, fs::copy_options::recursive);
    dir.put("game/kart_/k/param@kr.xml", "<Kart><Dynamics ForwardAccelForce='1111'/></Kart>");
    dir.put("game/kart_/k/param@cn.xml", "<Kart><Dynamics ForwardAccelForce='2222'/></Kart>");
  }

  void drive_with(std::vector<std::string> flags, const char* seconds = "0.1") const {
    flags.insert(flags.end(), {game, "--scene", "meadow_R01", "--headless", "--seconds", seconds});
    const Outcome outcome = paddock_drive(flags);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }

  double thrust_with(std::vector<std::string> flags) const {
    flags.insert(flags.end(), {"--record", dir / "run.json"});
    drive_with(flags);
    return read_json(dir / "run.json")["vehicle"]["parameters"]["ForwardAccelForce"];
  }

  /// Of the texels that differ between the last frames of two runs, in shares of the picture's width and height.
  Bounds changed_by(std::vector<std::string> flags, std::vector<std::string> others, const char* seconds) const {
    flags.insert(flags.end(), {"--screenshot", dir / "a.png"});
    others.insert(others.end(), {"--screenshot", dir / "b.png"});
    drive_with(flags, seconds);
    drive_with(others, seconds);
    Pixels a = read_picture_file(dir / "a.png"), b = read_picture_file(dir / "b.png");
    Bounds changed;
    // The corners have the clock and the map.
    for (std::uint32_t y = 0; y < a.height; ++y) {
      for (std::uint32_t x = a.width / 4; x < a.width * 3 / 4; ++x) {
        if (a.at(x, y) != b.at(x, y)) changed.add(vec3(x, y, 0) / vec3(a.width, a.height, 1));
      }
    }
    return changed;
  }

  TempDir dir;
  fs::path game = dir.put_demo_game();
};

TEST_F(Lineups, TheKartAndTheRegionChooseTheParameters) {
  EXPECT_EQ(thrust_with({"--kart", "k", "--region", "kr"}), 1111);
  EXPECT_EQ(thrust_with({"--kart", "karts/k", "--region", "CN"}), 2222);
  EXPECT_GT(thrust_with({"--kart", "comet"}), 2222);
  EXPECT_THAT(paddock_drive({game, "--headless", "--kart", "commet"}).err, HasSubstr("try: karts/comet"));
}

TEST_F(Lineups, TheRiderSitsInTheKart) {
  const Bounds rider = changed_by({"--kart", "comet", "--rider", "pip"}, {"--kart", "comet", "--rider", "none"}, "0.1");
  ASSERT_FALSE(rider.empty());
  EXPECT_NEAR(rider.centre().x, 0.5, 0.03);
  EXPECT_LT(rider.size().x, 0.2);
  EXPECT_THAT(paddock_drive({game, "--headless", "--rider", "pipp"}).err, HasSubstr("try: characters/pip"));
}

TEST_F(Lineups, TheGhostOfARecordedLapDrivesOffAhead) {
  REQUIRE_RELEASE_BUILD();
  drive_with({"--autopilot", "--laps", "1", "--record", dir / "lap.json"}, "200");
  // Nobody drives, so the ghost is seen from behind, near the middle and above the kart.
  const Bounds ghost = changed_by({"--ghost", dir / "lap.json"}, {}, "1");
  ASSERT_FALSE(ghost.empty());
  EXPECT_NEAR(ghost.centre().x, 0.5, 0.1);
  EXPECT_LT(ghost.max.y, 0.65);
  EXPECT_THAT(paddock_drive({game, "--headless", "--scene", "level1", "--ghost", dir / "lap.json"}).err,
              HasSubstr("it was driven on tracks/meadow_R01"));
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
