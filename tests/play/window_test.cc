#include "play/buttons.h"
#include "support/support.h"

namespace paddock::test {
namespace {

TEST(Gamepad, ItsButtonsAndSticksAreKeys) {
  using enum play::Button;
  ASSERT_EQ(SDL_Init(SDL_INIT_GAMECONTROLLER), 0);
  const int index = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                              SDL_CONTROLLER_BUTTON_MAX, 0);
  SDL_Joystick* pad = SDL_JoystickOpen(index);
  play::Buttons buttons;
  const auto next_input = [&] {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) buttons.take(event);
    return buttons.next_input(0.01F);
  };
  next_input();
  SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_A, 1);
  SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTX, -30'000);
  EXPECT_TRUE(next_input().was_pressed(confirm));
  const play::Input held = next_input();
  EXPECT_TRUE(held.is_down(throttle) && held.is_down(left) && !held.was_pressed(confirm));
  SDL_JoystickDetachVirtual(index);
  EXPECT_EQ(next_input().held, 0U) << "a pad that is pulled out holds nothing";
  SDL_Quit();
}

/// Real key events, on a screen of its own.
Outcome play_on_a_screen(const TempDir& dir, const std::string& game) {
  return run({"env", "-C", dir.path(), "xvfb-run", "-a", "-s", "-screen 0 1280x720x24", "bash",
              kSourceDir / "tests/play/play.sh", game, kBinaryDir});
}

TEST(Window, ARaceFromTheGarageToTheResults) {
  REQUIRE_RELEASE_BUILD();
  const TempDir dir;
  ASSERT_EQ(paddock({"pack", kTestData / "omt/made-track.omt", "-o", dir / "a.pdk"}).status, 0);
  const Outcome outcome = play_on_a_screen(dir, "race");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.json()["finished"], true);
  EXPECT_EQ(outcome.json()["opponents"].size(), 1U);
  expect_fits_schema("drive", outcome.out);
  EXPECT_EQ(read_picture_file(dir / "paddock-001.png").width, 800U);
  EXPECT_THAT(read_text(dir / "run.json"),
              ::testing::AllOf(HasSubstr(R"("drift", "down")"), HasSubstr(R"("Rating": 125)")));
  const Outcome replay =
      run({kBinaryDir / "paddock-drive", dir / "a.pdk", "--headless", "--json", "--replay", dir / "run.json"});
  EXPECT_EQ(replay.json()["lap_times"], outcome.json()["lap_times"]) << "the window's frames have no say in the race";
}

TEST(Window, AFallFromTheAimToTheScore) {
  REQUIRE_RELEASE_BUILD();
  if (!exists(kBinaryDir / "paddock-dismount")) GTEST_SKIP() << "this build has no ODE";
  const TempDir dir;
  dir.put_demo_game();
  const Outcome outcome = play_on_a_screen(dir, "fall");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.out, run({kBinaryDir / "paddock-dismount", dir / "game/props", "--push", "head", "--heading", "0.3",
                              "--headless", "--json"})
                             .out);
}

}  // namespace
}  // namespace paddock::test
