#include "paddock/driving/race.h"

#include "paddock/driving/ghost.h"
#include "paddock/driving/run_file.h"
#include "support/playground.h"

namespace paddock::test {
namespace {

class Races : public ::testing::Test {
 protected:
  drive::Race race_with(drive::Handling handling, int opponents, std::uint32_t laps = 1) const {
    drive::Race race(track, {drive::setup_for(handling, track, nullptr), laps}, opponents);
    race.autopilot = true;
    return race;
  }

  Packed packed{load(kTestData / "omt/made-track.omt", {}, ImageNeed::none)};
  drive::Track track{packed.scene};
};

TEST_F(Races, OpponentsFinishInTheOrderOfTheirPlacesAndNeverMerge) {
  for (const drive::Handling handling : {drive::Handling::kartrider, drive::Handling::mechanix}) {
    drive::Race race = race_with(handling, kIsSanitized ? 1 : 3);
    float nearest = INFINITY;
    for (; !race.is_over(); race.step(0)) {
      ASSERT_FALSE(race.player().missed_gate());
      for (std::size_t i = 1; i < race.size(); ++i) {
        if (race.player().status().has_control && race[i].status().has_control && race.player().seconds() > 0.5)
          nearest =
              std::min(nearest, glm::distance(race.player().status().pose.position, race[i].status().pose.position));
      }
    }
    for (int frame = 0; frame < 1000; ++frame) race.step(0);
    for (std::size_t i = 0; i < race.size(); ++i) {
      for (std::size_t k = 0; k < i; ++k)
        nearest = std::min(nearest, glm::distance(race[i].status().pose.position, race[k].status().pose.position));
    }
    EXPECT_GT(nearest, 2 * race.player().setup().vehicle.half_size.x);
    for (std::size_t i = 0; i < race.size(); ++i) {
      ASSERT_TRUE(race[i].has_finished());
      EXPECT_EQ(race.place_of(i) < race.place_of(0), race[i].race_seconds() < race.player().race_seconds());
    }
  }
}

TEST_F(Races, APlayerWhoRamsAnOpponentIsPushedBackAndThatIsReplayed) {
  drive::Race race = race_with(drive::Handling::mechanix, 3);
  race.autopilot = false;
  race.set_parameter("Rating", 300);
  while (race.player().seconds() < 3)
    race.step(drive::bit_of(drive::Key::throttle) | drive::bit_of(drive::Key::left, race.player().seconds() > 1));
  const std::string text = drive::write_run(run_of(race.player()));
  EXPECT_THAT(text, ::testing::AllOf(HasSubstr(R"("push", [)"), HasSubstr(R"([0, "Rating", 300])")));
  expect_fits_schema("run", text);
  drive::Replay replay(track, drive::read_run(text, "run").run, nullptr);
  while (!replay.is_over()) replay.step();
  EXPECT_EQ(drive::trace_row(replay.racer()), drive::trace_row(race.player()));
}

TEST(Autopilot, GetsRoundAfterAPlayerHasCutPastAGate) {
  const TempDir dir;
  const Packed packed(load(dir.put_demo_game(), "tracks/meadow_R01", ImageNeed::none));
  const drive::Track track(packed.scene);
  drive::Race race(track, {drive::setup_for(drive::Handling::kartrider, track, nullptr), 1}, 0);
  using enum drive::Key;
  while (race.player().seconds() < 2.4) race.step(drive::bit_of(throttle));
  while (race.player().seconds() < 3.2) race.step(drive::bit_of(throttle) | drive::bit_of(left) | drive::bit_of(drift));
  while (race.player().seconds() < 7) race.step(drive::bit_of(throttle));
  const std::uint32_t last = race.player().status().race.gate;
  EXPECT_EQ(race.player().missed_gate(), pdk_link_at(packed.scene, pdk_gate_at(packed.scene, last)->next.first));
  for (race.autopilot = true; !race.is_over();) race.step(0);
  EXPECT_LT(race.player().race_seconds(), 60);
}

TEST(Autopilot, EarnsBoostersByDriftingAndFromBoxesAndUsesThem) {
  const TempDir dir;
  ClassifiedScene meadow = load(dir.put_demo_game(), "tracks/meadow_R01", ImageNeed::none);
  for (const bool has_boxes : {true, false}) {
    if (!has_boxes) meadow.scene.markers.clear();
    const Packed packed(meadow);
    const drive::Track track(packed.scene);
    drive::Race race(track,
                     {.vehicle = drive::setup_for(drive::Handling::kartrider, track, nullptr),
                      .laps = 1,
                      .boosters = drive::Boosters::gauge},
                     0);
    bool has_taken_a_box = false, has_used_one = false;
    for (race.autopilot = true; !race.is_over();) {
      const std::uint32_t boosters = race.player().status().boosters;
      race.step(0);
      has_taken_a_box |= race.player().presentation().taken_box != PDK_NONE;
      has_used_one |= race.player().status().boosters < boosters;
    }
    EXPECT_EQ(std::tuple(has_taken_a_box, has_used_one, race.player().status().respawns),
              std::tuple(has_boxes, true, 0U));
  }
}

TEST_F(Races, AGhostDrivesTheBestLapOfARun) {
  drive::Race race = race_with(drive::Handling::mechanix, 0, 2);
  std::optional<std::pair<double, vec3>> midway;
  for (; !race.is_over(); race.step(0)) {
    if (race.player().lap_times().size() == 1 && race.player().lap_seconds() < 4)
      midway = {race.player().lap_seconds(), race.player().status().pose.position};
  }
  ASSERT_LT(race.player().lap_times()[1], race.player().lap_times()[0]);
  drive::Ghost ghost;
  ghost.watch(drive::Replay(track, run_of(race.player()), nullptr));
  EXPECT_EQ(ghost.lap_seconds(), race.player().lap_times()[1]);
  EXPECT_THAT(ghost.pose_at(midway.value().first).value().position, IsNear(midway.value().second, 1e-4));
  EXPECT_FALSE(ghost.pose_at(99));
}

}  // namespace
}  // namespace paddock::test
