#include "support/playground.h"

namespace paddock::test {
namespace {

using enum drive::Key;
constexpr drive::Handling kAsMechanix = drive::Handling::mechanix;

TEST(MechanixHandling, GivesTheFiguresThatFollowFromTheLaws) {
  struct Leg {
    std::vector<pdk_control> keys;
    int frames;
    float speed, ground_speed, steering, yaw, x, z;
  };
  const Packed packed(playground_scene({field()}));
  pdk_world world;
  pdk_world_begin(packed.scene, 0.01F, &world);
  pdk_mx_parameters parameters;
  pdk_mx_standard_parameters(&parameters);
  pdk_mx_car car;
  pdk_mx_begin(&parameters, &car);
  car.turbo_time = 100;
  for (const Leg& leg : std::vector<Leg>{{{PDK_THROTTLE}, 20, 168, 285.6, 0, 0, 0, 32.5},
                                         {{PDK_THROTTLE}, 60, 672, 879.9, 0, 0, 0, 472.7},
                                         {{PDK_THROTTLE}, 120, 1485, 1692.9, 0, 0, 0, 2433.5},
                                         {{PDK_THROTTLE, PDK_LEFT}, 80, 1190.65, 1397.08, 45, 76.81, -623.2, 3669.5},
                                         {{PDK_THROTTLE}, 40, 1424.46, 1632.36, 0, 86.4, -1323.7, 3761},
                                         {{}, 80, 880.16, 1088.06, 0, 86.4, -2609.3, 3842.2},
                                         {{PDK_ITEM}, 120, 1856.25, 3526.88, 0, 86.4, -6369.4, 4079},
                                         {{PDK_BRAKE}, 80, 704.25, 704.25, 0, 86.4, -7622.9, 4157.9},
                                         {{PDK_BRAKE}, 200, -594, 594, 0, 86.4, -7492.8, 4149.7}}) {
    SCOPED_TRACE(leg.x);
    car.keys = 0;
    for (const pdk_control key : leg.keys) pdk_mx_press(&car, key, 1);
    for (int frame = 0; frame < leg.frames; ++frame) pdk_mx_frame(&world, &car, PDK_MX_FRAME_MS);
    EXPECT_NEAR(car.speed, leg.speed, 0.2);
    EXPECT_NEAR(glm::length(from_pdk(car.velocity)), leg.ground_speed, 0.2);
    EXPECT_NEAR(car.steering, leg.steering, 0.02);
    EXPECT_NEAR(car.yaw, leg.yaw, 0.02);
    EXPECT_THAT(from_pdk(car.position), IsNear(vec3(leg.x, 0, -leg.z), 1));
  }
}

TEST(MechanixHandling, WallsStopItWaterSlowsItAndAFallRespawnsIt) {
  EXPECT_NEAR(Playground(kAsMechanix, {field(), barrier(30)}).hold({throttle}, 8).pose.position.z, 29.5, 0.5);
  EXPECT_NEAR(Playground(kAsMechanix, {field()}).hold({throttle}, 8).speed(), 16.93, 0.01);
  EXPECT_NEAR(Playground(kAsMechanix, {field(), pad("water", 0.5F)}).hold({throttle}, 8).speed(), 9.1, 0.2);
  EXPECT_EQ(Playground(kAsMechanix, {pad("road", 0)}).hold({throttle}, 11).respawns, 1U);
}

TEST(MechanixHandling, ACeilingStopsARisingCar) {
  const Packed packed(playground_scene({field(), {"roof", {vec3(-9, 3, -9), vec3(9, 3, -9), vec3(0, 3, 9)}}}));
  const drive::Track track(packed.scene);
  drive::Racer racer(track, {.vehicle = drive::setup_for(kAsMechanix, track, nullptr),
                             .start = drive::FreeStart{.velocity = {0, 30, 0}}});
  float highest = 0;
  for (; racer.seconds() < 1; racer.step()) highest = std::max(highest, racer.status().pose.position.y);
  EXPECT_NEAR(highest, 1.9, 0.01);
}

TEST(MechanixHandling, TheTurboKeyAloneDoesNothing) {
  EXPECT_EQ(Playground(kAsMechanix, {field()}).hold({item}, 1).speed(), 0);
}

}  // namespace
}  // namespace paddock::test
