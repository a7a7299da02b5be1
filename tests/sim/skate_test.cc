#include <random>

#include "paddock/classify/classify.h"
#include "paddock/driving/run_file.h"
#include "paddock/passes/shapes.h"
#include "support/playground.h"

namespace paddock::test {
namespace {

vec3 blended(vec3 velocity, vec3 authored, bool is_in_danger = false) {
  const pdk_sk_trick trick{.authored_velocity = to_pdk(authored)};
  const pdk_sk_animation animation{.danger_zone = is_in_danger ? 1U : 0U};
  return from_pdk(pdk_sk_blend_velocity(&trick, &animation, to_pdk(velocity)));
}

TEST(State202, BlendsTheVelocityAsPublished) {
  EXPECT_THAT(blended({10, -3, 4}, {2, 0, 0}), IsNear(vec3(3.52, -3, 4), 1e-5));
  EXPECT_THAT(blended({10, -3, 4}, {0, 0, 0}), IsNear(vec3(10, -3, 4), 0));
  EXPECT_THAT(blended({0, -1, 6}, {0, 2, 0}), IsNear(vec3(0, 2.42, 6), 1e-5));
  EXPECT_THAT(blended({1, 2, 3}, {0, 3, 4}), IsNear(vec3(1, 3.836, 5.448), 1e-5));
  EXPECT_THAT(blended({0, 0, 5}, {0, 0, -1}), IsNear(vec3(0, 0, -0.76), 1e-5));
  EXPECT_THAT(blended({10, -3, 4}, {2, 0, 0}, /*is_in_danger=*/true), IsNear(vec3(10, -3, 4), 0));
}

class TrickStages : public ::testing::Test {
 protected:
  void frame(const pdk_sk_handling& last_frame, const pdk_sk_animation& animation = {}) {
    constexpr pdk_sk_drag_settings kDrag{
        .braking_speed = 1, .manual_speed = 3, .manual_drag = 0.25F, .level_ground = 0.9F};
    pdk_sk_before_moving(&trick, &animation, &last_frame, &kDrag, &heading);
  }

  pdk_sk_trick trick{};
  pdk_quat heading{0, 0, 0, 1};
};

TEST_F(TrickStages, TheLatchNeedsFourFreeFramesInARowAndThenHolds) {
  for (const std::uint32_t touches : {0, 0, 0, 1, 0, 0, 0}) {
    frame({.has_touched = touches});
    EXPECT_EQ(pdk_sk_wipeout_scale(&trick), 2);
  }
  const std::array<pdk_vec3, 2> pinch{{{0, 1, 0}, {1, 0, 0}}};
  EXPECT_EQ(pdk_sk_is_pinched(&trick, pinch.data(), 2, {0, 1, 0}, 1), 0);

  for (const std::uint32_t touches : {0, 1}) {
    frame({.has_touched = touches});
    EXPECT_EQ(pdk_sk_wipeout_scale(&trick), 0.5F);
  }
  EXPECT_EQ(pdk_sk_is_pinched(&trick, pinch.data(), 2, {0, 1, 0}, 1), 1);
  EXPECT_EQ(pdk_sk_is_pinched(&trick, pinch.data(), 1, {0, 1, 0}, 1), 0);
  EXPECT_EQ(pdk_sk_is_pinched(&trick, nullptr, 0, {0, 1, 0}, 1), 0);
}

TEST_F(TrickStages, TheAnimationGivesTheVelocityAndThenTurnsTheHeading) {
  const pdk_sk_animation animation{.displacement = {0, 0, 0.1F}, .turn = glm::half_pi<float>()};
  frame({}, animation);
  EXPECT_THAT(from_pdk(trick.authored_velocity), IsNear(vec3(0, 0, 6), 1e-5));
  frame({}, animation);
  EXPECT_THAT(from_pdk(trick.authored_velocity), IsNear(vec3(6, 0, 0), 1e-5));
}

TEST_F(TrickStages, DragGoesByTheFirstCaseThatFits) {
  const auto drag_after = [&](const pdk_sk_handling& last_frame) {
    frame(last_frame);
    return trick.drag;
  };
  EXPECT_EQ(drag_after({.is_braking = 1, .speed = 2.1F}), 0);
  EXPECT_EQ(drag_after({.is_braking = 1, .has_manual_drag = 1, .speed = 1.9F}), 0);
  EXPECT_EQ(drag_after({.is_braking = 1, .speed = 1.9F}), 1);
  EXPECT_EQ(drag_after({.is_pushed_out = 1}), 1);
  EXPECT_EQ(drag_after({.is_in_manual = 1, .speed = 1, .ground_normal_y = 0.8F}), 0);
  EXPECT_EQ(drag_after({.is_braking = 1, .is_in_manual = 1, .speed = 1, .ground_normal_y = 1}), 0.25F);

  pdk_vec3 position{}, velocity{6, 0, 0};
  pdk_sk_move_body(&position, &velocity, {60, 0, 0}, trick.drag);
  EXPECT_FLOAT_EQ(position.x, 7.0F / 60);
  EXPECT_FLOAT_EQ(velocity.x, 5.25F);
  pdk_sk_leave_trick(&trick);
  EXPECT_EQ(std::pair(trick.drag, trick.wheels_follow_difficulty), std::pair(0.0F, 0U));
}

TEST_F(TrickStages, EntryClearsLostBalanceOnlyFromAnotherMode) {
  for (const auto& [mode, left] : {std::pair(0U, 0.0F), {1U, 3.0F}}) {
    trick = {.free_frames = 4, .released = 1, .wipeout_mode = mode, .lost_balance = 3};
    pdk_sk_enter_trick(&trick);
    EXPECT_EQ(std::tuple(trick.free_frames, trick.released, trick.wipeout_mode, trick.lost_balance),
              std::tuple(0U, 0U, 1U, left));
  }
}

TEST(State202, TheTransitionsGoByTheFirstRowThatFits) {
  const auto next = [](pdk_sk_state state, const pdk_sk_situation& now) { return pdk_sk_next_state(state, &now); };
  EXPECT_EQ(next(PDK_SK_TRICK, {.asks_for_wipeout = 1, .trick_flag = 1}), PDK_SK_WIPEOUT);
  EXPECT_EQ(next(PDK_SK_FIFTY_FIFTY, {.trick_flag = 1, .has_jumped_off = 1}), PDK_SK_TRICK);
  EXPECT_EQ(next(PDK_SK_DARKSLIDE, {.has_jumped_off = 1}), PDK_SK_AIR);
  EXPECT_EQ(next(PDK_SK_TRICK, {.trick_flag = 1, .has_landed = 1}), PDK_SK_TRICK);
  EXPECT_EQ(next(PDK_SK_TRICK, {.has_landed = 1, .meets_rail = 1, .frames_in_state = 99}), PDK_SK_AIR);
  EXPECT_EQ(next(PDK_SK_AIR, {.has_landed = 1, .frames_in_state = 4}), PDK_SK_AIR);
  EXPECT_EQ(next(PDK_SK_AIR, {.has_landed = 1, .meets_rail = 1, .frames_in_state = 5}), PDK_SK_GROUND);
  EXPECT_EQ(next(PDK_SK_AIR, {.meets_rail = 1, .frames_in_state = 10, .frames_since_rail_jump = 10}), PDK_SK_AIR);
  EXPECT_EQ(next(PDK_SK_AIR, {.meets_rail = 1, .frames_in_state = 11, .frames_since_rail_jump = 11}),
            PDK_SK_FIFTY_FIFTY);
}

/// Every face is solid.
ClassifiedScene skate_level(std::vector<NamedFace> faces, std::vector<Rail> rails = {}) {
  faces.push_back(field());
  Scene scene = scene_of(faces);
  scene.rails = std::move(rails);
  return classified(std::move(scene), builtin_rules("level"));
}

std::vector<NamedFace> block_between(vec3 low, vec3 high) {
  const Primitive box = box_shape(high - low);
  std::vector<NamedFace> faces;
  for (const Face& face : box.faces) {
    const auto corner = [&](int i) { return box.positions[face[i]] + (low + high) / 2.0F; };
    faces.push_back({"stone", {corner(0), corner(1), corner(2)}});
  }
  return faces;
}

/// The status after each frame, from frame 1.
std::vector<drive::Status> skated(const ClassifiedScene& level, const std::string& events, float speed = 6,
                                  int duration_ms = 2700, float height = 0.0875F) {
  const Packed packed(level);
  const drive::Track track(packed.scene);
  const std::string run = fmt::format(
      R"({{"version": 1, "handling": "skate", "duration_ms": {}, "events": [{}],
           "start": {{"position": [0, {}, 0], "velocity": [0, 0, {}]}}}})",
      duration_ms, events, height, speed);
  drive::Replay replay(track, drive::read_run(run, "run").run, nullptr);
  std::vector<drive::Status> frames;
  for (; !replay.is_over(); frames.push_back(replay.racer().status())) replay.step();
  return frames;
}

std::vector<int> states_of(const std::vector<drive::Status>& frames) {
  std::vector<int> states;
  for (const drive::Status& status : frames) {
    if (states.empty() || states.back() != status.skate_state) states.push_back(status.skate_state.value());
  }
  return states;
}

const std::string kJump = R"([0, "jump", "down"], [500, "jump", "up"])";
const std::string kDarkslide = kJump + R"(, [500, "flip", "down"])";
const std::string kWorkedRun = kDarkslide + R"(, [1716, "trick", "down"])";
const Rail kWorkedRail{"bar", {{0, 0.3, 6}, {0, 0.3, 12}}};

TEST(Skateboard, MeetsTheWorkedRunOnADrawnRailAndOnAFoundOne) {
  struct Figures {
    std::size_t frame;
    int state;
    vec3 position, velocity;
  };
  const std::vector<NamedFace> sheet{{"metal", {vec3(0, 0, 6), {0, 0.3, 6}, {0, 0.3, 12}}},
                                     {"metal", {vec3(0, 0, 6), {0, 0.3, 12}, {0, 0, 12}}}};
  for (const ClassifiedScene& level :
       {skate_level({}, {kWorkedRail}), skate_level(sheet), skate_level(block_between({-2, 0, 6}, {0, 0.3, 12}))}) {
    const std::vector<drive::Status> frames = skated(level, kWorkedRun);
    for (const Figures& row : {Figures{31, 200, {0, 0.149, 3.1}, {0, 3.696, 6}},
                               {73, 405, {0, 0.3, 7.3}, {0, 0, 5.986}},
                               {103, 405, {0, 0.3, 10.18}, {0, 0, 5.551}},
                               {104, 202, {0, 0.297, 10.273}, {0.665, 2.495, 5.551}},
                               {106, 202, {0.024, 0.379, 10.458}, {0.81, 2.751, 5.551}},
                               {107, 202, {0.037, 0.422, 10.55}, {0.849, 2.744, 5.551}},
                               {110, 202, {0.082, 0.551, 10.828}, {0.965, 2.716, 5.551}},
                               {115, 202, {0.169, 0.762, 11.291}, {1.157, 2.668, 5.551}},
                               {116, 200, {0.188, 0.804, 11.383}, {1.157, 2.504, 5.551}},
                               {160, 100, {1.036, 0.088, 15.454}, {1.157, 0, 5.551}}}) {
      const drive::Status& status = frames.at(row.frame - 1);
      EXPECT_EQ(status.skate_state, row.state) << row.frame;
      EXPECT_THAT(status.pose.position, IsNear(row.position, 0.002)) << row.frame;
      EXPECT_THAT(status.velocity, IsNear(row.velocity, 0.002)) << row.frame;
    }
  }
}

TEST(Skateboard, TakesACallersAnimationAndCountsItsFreeFrames) {
  const Packed packed(skate_level({}, {kWorkedRail}));
  pdk_world world;
  pdk_world_begin(packed.scene, 1, &world);
  pdk_sk_parameters parameters;
  pdk_sk_standard_parameters(&parameters);
  const pdk_pose start = to_pdk(Pose{{0, 0.0875, 0}});
  pdk_sk_board board;
  pdk_sk_begin(&parameters, &start, &board);
  board.velocity.z = 6;

  std::vector<std::uint32_t> counts;
  for (int frame = 1; frame <= 120; ++frame) {
    pdk_sk_press(&board, PDK_SK_JUMP, frame < 31 ? 1 : 0);
    pdk_sk_press(&board, PDK_SK_FLIP, frame == 31 ? 1 : 0);
    const pdk_sk_animation animation{.displacement = {0.5F / 60, 2.0F / 60, 0}, .trick_flag = frame >= 104 ? 1U : 0U};
    pdk_sk_frame(&world, pdk_get_rails(packed.scene), &board, &animation);
    if (frame >= 104 && frame <= 111) counts.push_back(board.trick.free_frames);
  }
  EXPECT_THAT(counts, ElementsAre(0, 0, 0, 1, 2, 3, 4, 4));
  EXPECT_EQ(board.state, PDK_SK_TRICK) << "it lasts for as long as the caller's flag";
}

TEST(Skateboard, TheDecksSideDecidesTheGrindAndTheLanding) {
  const ClassifiedScene level = skate_level({}, {kWorkedRail});
  EXPECT_THAT(states_of(skated(level, kJump + R"(, [1716, "trick", "down"])")), ElementsAre(100, 200, 401, 200, 100));
  EXPECT_THAT(states_of(skated(level, kDarkslide, 6, 5000)), ElementsAre(100, 200, 405, 200, 300, 100));
  EXPECT_THAT(states_of(skated(level, "", 0, 2000, /*height=*/6)), ElementsAre(200, 100));
  EXPECT_THAT(states_of(skated(level, "", 0, 2000, /*height=*/7)), ElementsAre(200, 300));
}

TEST(Skateboard, GrindsTheTopOfAThinBarAndRoundABend) {
  EXPECT_THAT(states_of(skated(skate_level(block_between({-0.04, 0.22, 6}, {0.04, 0.3, 12})), kWorkedRun)),
              ElementsAre(100, 200, 405, 202, 200, 100));
  const Rail bend{"bend", {{0, 0.3, 6}, {0, 0.3, 9}, {1, 0.3, 12}, {3, 0.3, 15}}};
  for (const Rail& rail : {bend, Rail{"the other way", {bend.points.rbegin(), bend.points.rend()}}}) {
    const drive::Status last = skated(skate_level({}, {rail}), kJump, 6, 2400).back();
    EXPECT_EQ(last.skate_state, PDK_SK_FIFTY_FIFTY);
    EXPECT_NEAR(last.velocity.x / last.velocity.z, 2.0 / 3, 1e-3);
  }
}

TEST(Skateboard, PushesBrakesSteersAndStopsAtAWall) {
  using enum drive::Key;
  Playground on(drive::Handling::skate, {field(), barrier(300)});
  EXPECT_NEAR(on.hold({throttle}, 0.4).speed(), 0.6, 1e-4);
  EXPECT_NEAR(on.hold({throttle}, 12).speed(), 8.75, 0.26);
  const float speed = on.racer.status().speed();
  EXPECT_NEAR(on.hold({brake}, 1).speed(), speed - 4, 0.07);
  EXPECT_NEAR(on.hold({throttle}, 40).pose.position.z, 299.7, 0.01);
  EXPECT_THAT(on.hold({left}, 1).pose.forward, IsNear(vec3(1, 0, 0), 0.03));
}

TEST(Skateboard, NoKeysTakeItThroughTheParksFloorOrLeaveItHanging) {
  const TempDir dir;
  const Packed packed(load(dir.put_demo_game() / "skate/park.glb"));
  const drive::Track track(packed.scene);
  std::mt19937 random(7);
  std::set<int> seen;
  for (int round = 0; round < 40; ++round) {
    drive::Racer racer(track, {drive::setup_for(drive::Handling::skate, track, nullptr)});
    int frames_in_the_air = 0;
    for (int frame = 0; frame < 3600; ++frame) {
      using enum drive::Key;
      const auto sometimes = [&](drive::Key key, unsigned one_in) {
        return drive::bit_of(key, random() % one_in == 0);
      };
      if (frame % 15 == 0) {
        racer.hold(drive::bit_of(throttle) | sometimes(left, frame < 600 ? 40 : 4) | sometimes(right, 40) |
                   sometimes(jump, 4) | sometimes(flip, 6) | sometimes(trick, 3));
      }
      racer.step();
      const drive::Status& status = racer.status();
      frames_in_the_air = status.skate_state == PDK_SK_AIR ? frames_in_the_air + 1 : 0;
      ASSERT_GT(status.pose.position.y, 0.05) << round << " " << frame;
      ASSERT_LT(std::abs(status.pose.position.x), 17.8) << round << " " << frame;
      ASSERT_LT(frames_in_the_air, 180) << round << " " << frame;
      seen.insert(status.skate_state.value());
    }
  }
  EXPECT_THAT(seen, ElementsAre(100, 200, 202, 300, 401, 405));
}

}  // namespace
}  // namespace paddock::test
