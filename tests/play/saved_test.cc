#include <random>

#include "drive/best_laps.h"
#include "drive/saved_lineup.h"
#include "support/playground.h"

namespace paddock::test {
namespace {

std::string with_random_faults(std::string text, std::mt19937& random) {
  for (int fault = 0; fault < 3; ++fault) text[random() % text.size()] = "{}[]\",:09e-\xFF"[random() % 12];
  return text;
}

class BestLaps : public ::testing::Test {
 protected:
  drive::Race race_with(float rating = 100) const {
    drive::Race race(track, {drive::setup_for(drive::Handling::mechanix, track, nullptr), 1}, 0);
    race.set_parameter("Rating", rating);
    return race;
  }

  /// As in a new run of the program. Returns the time of the lap, which a person drives with the autopilot's keys.
  double drive_lap(drive::Race race, const std::function<void(drive::Race&)>& meanwhile = {}) const {
    drive::BestLaps laps;
    laps.keep_in(dir.path());
    laps.begin(race);
    for (drive::Autopilot pilot; !race.is_over(); laps.watch(race)) {
      if (meanwhile) meanwhile(race);
      race.step(race.autopilot ? 0 : pilot.choose(race.player()));
    }
    return race.player().lap_times().at(0);
  }

  std::pair<std::string, drive::Ghost> ghost_for(const drive::Race& race) const {
    drive::BestLaps laps;
    laps.keep_in(dir.path());
    laps.begin(race);
    return {std::string(laps.label()), laps.ghost()};
  }

  TempDir dir;
  Packed packed{load(kTestData / "omt/made-track.omt", {}, ImageNeed::none)};
  drive::Track track{packed.scene};
};

TEST_F(BestLaps, OneComesBackWithItsGhostAndOnlyForItsOwnParameters) {
  vec3 midway(0);
  double at = 0;
  const double seconds = drive_lap(race_with(), [&](drive::Race& race) {
    if (race.player().lap_seconds() < 4)
      std::tie(at, midway) = std::pair(race.player().lap_seconds(), race.player().status().pose.position);
  });
  const auto [label, ghost] = ghost_for(race_with());
  EXPECT_EQ(std::pair(label, ghost.lap_seconds()), std::pair(std::string("Best"), std::optional(seconds)));
  EXPECT_THAT(ghost.pose_at(at).value().position, IsNear(midway, 0.05));
  EXPECT_FALSE(ghost_for(race_with(200)).second.lap_seconds());

  const double faster = drive_lap(race_with(200));
  EXPECT_EQ(ghost_for(race_with(200)).second.lap_seconds(), faster);
  EXPECT_EQ(ghost_for(race_with()).second.lap_seconds(), seconds);
}

TEST_F(BestLaps, ALapThatWasTunedOnTheWayIsNoRecordAndTheAutopilotHasItsOwn) {
  drive_lap(race_with(300), [](drive::Race& race) {
    if (race.player().seconds() > 5) race.set_parameter("Rating", 100);
  });
  EXPECT_THAT(files_under(dir.path()), IsEmpty());

  drive_lap(race_with(), [](drive::Race& race) { race.autopilot = race.player().seconds() > 5; });
  EXPECT_EQ(ghost_for(race_with()).first, "Auto");
  const double own = drive_lap(race_with(), [](drive::Race& race) {
    if (race.player().seconds() < 2) race.step(0);
  });
  EXPECT_EQ(ghost_for(race_with()).second.lap_seconds(), own);
}

TEST_F(BestLaps, ADamagedOneIsPassedOverAndPutAside) {
  const double seconds = drive_lap(race_with());
  const fs::path file = files_under(dir.path()).at(0);
  const std::string whole = read_text(file);
  std::mt19937 random(1);
  int passed_over = 0;
  for (int round = 0; round < 50; ++round) {
    dir.put(file, with_random_faults(whole, random));
    const drive::Ghost ghost = ghost_for(race_with()).second;
    passed_over += ghost.lap_seconds() ? 0 : 1;
    EXPECT_TRUE(is_finite(ghost.pose_at(3).value_or(Pose()).position));
  }
  EXPECT_GT(passed_over, 25);

  dir.put(file, whole.substr(0, 100));
  drive_lap(race_with());
  EXPECT_EQ(ghost_for(race_with()).second.lap_seconds(), seconds);
  EXPECT_EQ(files_under(dir.path(), ".damaged").size(), 1U);
}

TEST_F(BestLaps, ThoseOfTheFirstVersionStillOpen) {
  fs::copy(kTestData / "golden/laps-v1", dir.path());
  const drive::Ghost ghost = ghost_for(race_with()).second;
  EXPECT_EQ(ghost.lap_seconds(), 2.5);
  EXPECT_THAT(ghost.pose_at(1.25).value().position, IsNear(vec3(5, 0, 10), 1e-5));
}

class SavedChoices : public ::testing::Test {
 protected:
  drive::Lineup read(const std::string& game = "/games/demo") const {
    return drive::read_lineup(file.read(), game, *data, {.track = "tracks/level1"});
  }

  TempDir dir;
  std::unique_ptr<play::GameData> data = play::GameData::open(dir.put_demo_game());
  SavedFile file{dir / "drive.json", 1};
  std::string first_version = read_text(kTestData / "golden/drive-v1.json");
};

TEST_F(SavedChoices, ThoseOfTheFirstVersionStillOpenAndAreWrittenAgain) {
  dir.put("drive.json", first_version);
  const drive::Lineup lineup = read();
  EXPECT_EQ(std::tuple(lineup.track, lineup.vehicle, lineup.parts[2], lineup.laps, lineup.opponents, lineup.rating),
            std::tuple("tracks/meadow_R01", "karts/cometBlue", "vehicles/wing", 4U, 5, 175));
  EXPECT_EQ(std::tuple(lineup.paint, lineup.boosters, lineup.speed_class, lineup.handling),
            std::tuple(drive::kPaints[2].color, drive::Boosters::three, PDK_KR_S2, drive::Handling::kartrider));
  EXPECT_EQ(read("/games/other").track, "tracks/level1");

  drive::save_lineup(file, "/games/demo", lineup);
  EXPECT_EQ(read_json(dir / "drive.json"), Json::parse(first_version));
}

TEST_F(SavedChoices, WhateverIsInTheFileTheChoicesCanBeRaced) {
  std::mt19937 random(2);
  for (int round = 0; round < 300; ++round) {
    dir.put("drive.json", with_random_faults(first_version, random));
    const drive::Lineup lineup = read();
    EXPECT_EQ(data->find(lineup.track).id, lineup.track);
    EXPECT_TRUE(lineup.opponents >= 0 && lineup.opponents <= drive::kMostOpponents && lineup.rating >= 25);
  }
}

TEST_F(SavedChoices, ALaterVersionsFileIsLeftAlone) {
  const std::string later = R"({"version": 2, "games": "elsewhere"})";
  dir.put("drive.json", later);
  drive::save_lineup(file, "/games/demo", read());
  EXPECT_EQ(read_text(dir / "drive.json"), later);
}

}  // namespace
}  // namespace paddock::test
