#include "demo/demo_game.h"
#include "support/playground.h"

namespace paddock::test {
namespace {

/// The standard kart at the origin, or on the grid.
struct KartOn {
  explicit KartOn(const std::vector<NamedFace>& faces) : KartOn(playground_scene(faces)) {}
  explicit KartOn(const ClassifiedScene& scene) : packed(scene) {
    pdk_world_begin(packed.scene, 1, &world);
    pdk_kr_parameters parameters;
    pdk_kr_standard_parameters(&parameters);
    pdk_kr_racer_begin(&world, &parameters, pdk_grid_slot(packed.scene, 0), 1, &racer);
  }

  KartOn& press(pdk_control control, int down = 1) {
    pdk_kr_racer_press(&racer, control, down);
    return *this;
  }
  /// Returns the milliseconds that it took, or `most`.
  int until(const std::function<bool()>& is_so, int most = 20'000) {
    int ms = 0;
    for (; ms < most && !is_so(); ms += 5) {
      pdk_kr_racer_frame(&world, &racer, 5);
      pdk_kr_follow(&camera, &kart, 5);
    }
    return ms;
  }
  KartOn& wait(int ms) {
    until([] { return false; }, ms);
    return *this;
  }
  float speed() const { return glm::length(from_pdk(kart.velocity)); }

  Packed packed;
  pdk_world world{};
  pdk_kr_racer racer{};
  pdk_kr_kart& kart = racer.kart;
  pdk_kr_camera camera{};
};

TEST(KartRiderHandling, ALaterKartHasItsOwnTopSpeedAndBoosters) {
  const auto boosted = [](float transforms) {
    KartOn on({field()});
    pdk_kr_class_parameters(PDK_KR_STANDARD, &on.kart.parameters);
    on.kart.parameters.forward_accel_force += 10;
    on.kart.parameters.booster_time = 2900;
    on.kart.parameters.trans_accel_factor = 1.85F;
    on.kart.parameters.use_transform_booster = transforms;
    EXPECT_NEAR(on.press(PDK_THROTTLE).wait(12'000).speed(), 51.70, 0.01);
    EXPECT_EQ(on.press(PDK_ITEM).until([&] { return pdk_kr_is_boosting(&on.kart) == 0; }), 2900);
    return on.speed();
  };
  // Each is a little short of where its thrust and the drag would balance.
  EXPECT_NEAR(boosted(0), 63.6 - 0.7, 0.3);
  EXPECT_NEAR(boosted(1), 71.0 - 0.9, 0.3);
}

TEST(KartRiderHandling, GivesTheFiguresThatFollowFromTheFormulas) {
  KartOn on({field()});
  EXPECT_THAT(from_pdk(on.wait(1000).kart.position), IsNear(vec3(0), 1e-3));
  EXPECT_EQ(on.press(PDK_THROTTLE).until([&] { return on.speed() >= 100 / 3.6; }), 910);
  EXPECT_NEAR(on.wait(10'000).speed(), 65.43, 0.01);
  EXPECT_NEAR(on.press(PDK_ITEM).wait(2995).speed(), 80.1, 0.5);
  EXPECT_NEAR(on.camera.fov, 108, 1);
  EXPECT_FALSE(pdk_kr_is_boosting(&on.wait(5).kart));
  EXPECT_EQ(on.kart.boosters, 2U);

  KartOn braking({field()});
  braking.kart.velocity.z = 40;
  EXPECT_NEAR(braking.press(PDK_BRAKE).until([&] { return braking.speed() < 0.01; }), 1655, 5);
  EXPECT_NEAR(braking.kart.position.z, 30.52, 0.01);
  EXPECT_LT(braking.wait(1000).kart.velocity.z, -5);

  KartOn circling({field()});
  EXPECT_NEAR(circling.press(PDK_THROTTLE).press(PDK_LEFT).wait(20'000).speed(), 31.32, 0.01);
  EXPECT_NEAR(circling.speed() / circling.kart.angular_velocity.y, 17.0, 0.05);
}

TEST(KartRiderHandling, ADeepDriftLeavesMarksAndEarnsAnInstantBoost) {
  KartOn on({field()});
  on.press(PDK_THROTTLE).wait(3000).press(PDK_LEFT).press(PDK_DRIFT);
  EXPECT_EQ(on.until([&] { return on.kart.trigger == 0; }), 42 * 5);
  pdk_kr_skid skid{};
  ASSERT_TRUE(pdk_kr_mark_skid(&skid, &on.kart, 5));
  const auto middle = [&](int ribbon) {
    return (from_pdk(skid.corners[ribbon][0]) + from_pdk(skid.corners[ribbon][1])) / 2.0F;
  };
  EXPECT_NEAR(glm::distance(middle(0), middle(1)), 1.22, 1e-3);
  on.wait(400).press(PDK_DRIFT, 0).press(PDK_LEFT, 0).press(PDK_THROTTLE, 0).wait(5);
  ASSERT_TRUE(on.kart.slip);
  EXPECT_LT(on.until([&] { return on.kart.window_time > 0; }), 5000);
  on.press(PDK_THROTTLE);
  EXPECT_EQ(on.until([&] { return pdk_kr_is_boosting(&on.kart) == 0; }), 101 * 5);
}

TEST(KartRiderHandling, AWallThrowsItBackAndIsHeard) {
  KartOn on({field(), barrier(20)});
  on.kart.velocity.z = 8;
  on.kart.position.z = 18.5;
  on.until([&] { return on.kart.crash > 0; });
  EXPECT_NEAR(on.kart.velocity.z, -on.kart.crash / 2, 1e-4);
  pdk_kr_sound sound{};
  pdk_kr_listen(&sound, &on.kart, 65);
  EXPECT_FLOAT_EQ(sound.crash_volume, on.kart.crash / 10);
  EXPECT_FLOAT_EQ(sound.engine_rate, 0.25F + 3 * on.speed() / 256);
}

TEST(KartRiderHandling, OnlyASurfacesOwnWordCounts) {
  const auto top_speed = [](const std::string& word) {
    return KartOn({field(word)}).press(PDK_THROTTLE).wait(12'000).speed();
  };
  EXPECT_EQ(top_speed("ice"), top_speed("road"));
  EXPECT_NEAR(top_speed("점프"), 106.59, 0.01);
  EXPECT_NEAR(top_speed("DF4.0"), 33.22, 0.01);
  EXPECT_GT(KartOn({field("BS1.0")}).wait(300).speed(), 25);
  EXPECT_NEAR(KartOn({field("JM1.5/0.5")}).wait(5).kart.velocity.y, 30, 0.5);
  EXPECT_THAT(from_pdk(KartOn({field("DJ1.0/-20.0/30.0")}).wait(5).kart.velocity), IsNear(vec3(1, 30, 20), 0.1));
  EXPECT_NEAR(KartOn({field("MZ_001_010_000_000")}).wait(5).kart.velocity.x, 10, 0.1);
  EXPECT_NEAR(KartOn({field("bcharge")}).wait(1000).kart.gauge, 800, 0.1);
  const auto turn = [](const std::string& word) {
    return KartOn({field(word)}).press(PDK_THROTTLE).wait(2000).press(PDK_LEFT).wait(500).kart.velocity.x;
  };
  EXPECT_LT(turn("slip"), turn("road") / 2);
  EXPECT_LT(turn("dirt"), turn("road"));
}

TEST(KartRiderHandling, AResetSurfaceOrAFallRespawnsIt) {
  for (const auto& faces : {std::vector{field(), pad("리셋")},
                            std::vector<NamedFace>{{"road", {vec3(-9, 0, -9), vec3(0, 0, 9), vec3(9, 0, -9)}}}}) {
    KartOn on(faces);
    on.press(PDK_THROTTLE).until([&] { return on.racer.respawns == 1; });
    EXPECT_GT(on.wait(495).kart.position.z, 8);
    EXPECT_EQ(pdk_kr_racer_fade(&on.wait(5).racer), 1);
    EXPECT_THAT(from_pdk(on.wait(500).kart.position), IsNear(vec3(0), 1e-6));
    EXPECT_GT(on.wait(100).speed(), 1);
  }
}

TEST(KartRiderHandling, OnlyAPressNearTheSignalGivesAStartBoost) {
  const TempDir dir;
  const ClassifiedScene track = load(dir.put_demo_game(), std::string(demo::kTrackId), ImageNeed::none);
  for (const int press_at : {-105, -100, 100, 105}) {
    KartOn on(track);
    on.wait(7000 + press_at).press(PDK_THROTTLE).wait(5);
    EXPECT_EQ(pdk_kr_is_boosting(&on.kart) != 0, std::abs(press_at) == 100) << press_at;
    EXPECT_EQ(on.speed() > 0.05, press_at > 0) << press_at;
  }
}

TEST(KartRiderHandling, AWarpCarriesItToTheNextGateAfterThreeSeconds) {
  const TempDir dir;
  ClassifiedScene track = load(dir.put_demo_game(), std::string(demo::kTrackId), ImageNeed::none);
  std::vector<Section>& sections = track.scene.course.value().sections;
  sections[0].tag = "warpnext";
  KartOn on(track);
  on.press(PDK_THROTTLE).until([&] { return on.racer.sequence == PDK_KR_WARPING; });
  EXPECT_EQ(on.until([&] { return on.racer.race.gate == 1; }), 3000);
  EXPECT_THAT(from_pdk(on.kart.position), IsNear(sections[1].line[0].position, 1e-3));
  EXPECT_EQ(on.until([&] { return on.kart.locked == 0; }), 1000);

  pdk_race_set_gate(on.packed.scene, &on.racer.race, 0);
  pdk_kr_racer_respawn(&on.racer);
  EXPECT_EQ(on.until([&] { return on.racer.race.gate == 1; }), 4000) << "a respawn there warps too";
}

}  // namespace
}  // namespace paddock::test
