#include "paddock/driving/run_file.h"
#include "support/playground.h"

namespace paddock::test {
namespace {

class Gauge : public ::testing::Test {
 protected:
  Gauge() {
    pdk_kr_parameters parameters;
    pdk_kr_standard_parameters(&parameters);
    pdk_kr_begin(&parameters, &kart);
    pdk_kr_use_gauge(&kart);
  }

  /// At a speed of 50, with a rear slip of a half, which gains 100 a second.
  void slide(float seconds, bool drifts = true) {
    kart.held = drifts ? 1 : 0;
    const pdk_kr_step step{.dt = seconds, .side_speed = 25, .speed = 50, .level_speed = 50};
    pdk_kr_charge_gauge(&kart, &step);
  }

  pdk_kr_kart kart{};
};

TEST_F(Gauge, AFullOneBecomesABoosterWhenTheDriftEndsAndAPartIsKept) {
  slide(1.5F);
  slide(9, /*drifts=*/false);
  EXPECT_EQ(std::pair(kart.gauge, kart.boosters), std::pair(150.0F, 0U));
  slide(1);
  EXPECT_EQ(std::pair(kart.gauge, kart.boosters), std::pair(200.0F, 0U));
  slide(1, /*drifts=*/false);
  EXPECT_EQ(std::pair(kart.gauge, kart.boosters), std::pair(0.0F, 1U));
}

TEST_F(Gauge, AThirdBoosterIsLostAndTheAirEarnsNothing) {
  for (int drift = 0; drift < 3; ++drift) {
    slide(2);
    slide(1, /*drifts=*/false);
  }
  EXPECT_EQ(std::pair(kart.gauge, kart.boosters), std::pair(0.0F, 2U));
  kart.grounded = 0;
  slide(1);
  EXPECT_EQ(kart.gauge, 0);
}

class ItemBoxes : public ::testing::Test {
 protected:
  static ClassifiedScene row_of_boxes() {
    ClassifiedScene level = playground_scene({field()});
    for (const vec3 place : {vec3(-1, 1, 30), {1, 1, 30}, {9, 1, 200}})
      level.scene.markers.push_back({"box", "item_box", {place}});
    level.scene.markers.push_back({"coin", "coin", {{0, 1, 200}}});
    return level;
  }

  drive::Racer racer_with(drive::Boosters boosters) const {
    drive::Racer racer(track,
                       {.vehicle = drive::setup_for(drive::Handling::kartrider, track, nullptr), .boosters = boosters});
    racer.hold(drive::bit_of(drive::Key::throttle));
    return racer;
  }

  static void drive_to(drive::Racer& racer, float z) {
    while (racer.status().pose.position.z < z) racer.step();
  }

  Packed packed{row_of_boxes()};
  drive::Track track{packed.scene};
};

TEST_F(ItemBoxes, ARowGivesOneBoosterAndComesBack) {
  drive::Racer racer = racer_with(drive::Boosters::gauge);
  drive_to(racer, 27);
  EXPECT_EQ(racer.status().boosters, 0U);
  drive_to(racer, 40);
  EXPECT_EQ(racer.status().boosters, 1U);
  EXPECT_LT(racer.presentation().taken_box, 2U);
  drive_to(racer, 220);
  EXPECT_EQ(racer.status().boosters, 1U);
  EXPECT_EQ(racer.presentation().taken_box, PDK_NONE);

  racer.apply(drive::KeyChange{drive::Key::respawn, true});
  while (racer.status().pose.position.z > 1) racer.step();
  drive_to(racer, 40);
  EXPECT_EQ(racer.status().boosters, 2U);
}

TEST_F(ItemBoxes, ThoseThatFollowCloselyEachGiveOne) {
  ClassifiedScene level = row_of_boxes();
  level.scene.markers.push_back({"box", "item_box", {{0, 1, 38}}});
  const Packed closer{level};
  track = drive::Track(closer.scene);
  drive::Racer racer = racer_with(drive::Boosters::gauge);
  drive_to(racer, 45);
  EXPECT_EQ(racer.status().boosters, 2U);
}

TEST_F(ItemBoxes, ATimeTrialHasNoneAndNorHasARunThatDoesNotAskForThem) {
  for (const drive::Boosters boosters : {drive::Boosters::three, drive::Boosters::gauge}) {
    drive::Racer racer = racer_with(boosters);
    drive_to(racer, 40);
    const std::string run = drive::write_run(run_of(racer));
    EXPECT_EQ(run.find("boosters") == std::string::npos, boosters == drive::Boosters::three);
    drive::Replay replay(track, drive::read_run(run, "run").run, nullptr);
    while (!replay.is_over()) replay.step();
    EXPECT_EQ(replay.racer().status().boosters, boosters == drive::Boosters::three ? 3U : 1U);
  }
}

TEST_F(ItemBoxes, TheGaugeNeverChangesHowAKartMoves) {
  std::vector<std::string> rows;
  for (const drive::Boosters boosters : {drive::Boosters::three, drive::Boosters::gauge}) {
    using enum drive::Key;
    drive::Racer racer = racer_with(boosters);
    drive_to(racer, 100);
    racer.hold(drive::bit_of(throttle) | drive::bit_of(left) | drive::bit_of(drift));
    for (int frame = 0; frame < 150; ++frame) racer.step();
    rows.push_back(drive::trace_row(racer));
    EXPECT_GT(racer.status().gauge.value_or(1), 0.1);
  }
  EXPECT_EQ(rows[0], rows[1]);
}

}  // namespace
}  // namespace paddock::test
