#include "play/buttons.h"
#include "play/menu.h"
#include "play/search_list.h"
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

TEST(Window, ADroppedPathIsHandedOn) {
  play::Buttons buttons;
  SDL_Event event{};
  event.drop = {.type = SDL_DROPFILE, .file = SDL_strdup("/games/Data")};
  buttons.take(event);
  EXPECT_EQ(buttons.next_input(0.01F).dropped, "/games/Data");
  EXPECT_EQ(buttons.next_input(0.01F).dropped, "");
}

TEST(SearchList, TypingNarrowsItAndTheKeysGoThroughWhatIsLeft) {
  std::vector<play::SearchList::Row> rows;
  rows.reserve(1100);
  for (int i = 0; i < 1100; ++i)
    rows.push_back({std::to_string(i), {fmt::format("카트 {}", i), i % 2 == 0 ? "Speed" : "Item"}});
  play::SearchList list({{"Title"}, {"Mode"}}, rows);
  play::Display display;
  std::string chosen = "5";
  const auto after = [&](const play::Input& input, int steps = 0) {
    display.begin({960, 540}, input);
    chosen = list.show(display, input, {0, 0}, {500, 228}, chosen, steps);
    display.finish([](raster::Painter& /*painter*/) {});
    return chosen;
  };
  const auto press = [](play::Button button, vec2 mouse = vec2(-1)) {
    return play::Input{.pressed = play::Input::bit_of(button), .mouse = mouse};
  };
  EXPECT_EQ(after(press(play::Button::page_down)), "14");
  EXPECT_EQ(after({.typed = "iTEM 109"}), "109");
  EXPECT_EQ(after({}, 1), "1091");
  EXPECT_EQ(after(press(play::Button::click, {100, 115})), "1095");
  EXPECT_EQ(after({.typed = "없"}, 1), "1095");
  EXPECT_EQ(after(press(play::Button::back), 1), "1097");
}

TEST(Menu, NeitherAKeyThatWasDownAlreadyNorADragChoosesARow) {
  using enum play::Button;
  play::Display display;
  play::Menu menu;
  const auto chosen_after = [&](const play::Input& input) {
    display.begin({960, 540}, input);
    menu.begin(display, input, {0, 0}, 200);
    int chosen = -1;
    for (int row = 0; row < 3; ++row) {
      menu.button("row");
      if (menu.is_on_last_row()) chosen = row;
    }
    menu.end();
    display.finish([](raster::Painter& /*painter*/) {});
    return chosen;
  };
  constexpr play::ButtonSet kDown = play::Input::bit_of(down), kClick = play::Input::bit_of(click);
  chosen_after({.held = kDown});
  EXPECT_EQ(chosen_after({.held = kDown, .repeated = kDown}), 0);
  EXPECT_EQ(chosen_after({.held = kDown, .pressed = kDown}), 1);
  EXPECT_EQ(chosen_after({.held = kDown, .repeated = kDown}), 2);

  chosen_after({.held = kClick, .pressed = kClick, .mouse = {400, 10}});
  EXPECT_EQ(chosen_after({.held = kClick, .mouse = {100, 10}}), 2);
  EXPECT_EQ(chosen_after({.mouse = {101, 10}}), 2);
  chosen_after({.mouse = {400, 10}});
  EXPECT_EQ(chosen_after({.mouse = {100, 10}}), 0);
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
  EXPECT_EQ(outcome.err, "") << "nor does the lack of a sound device print anything";
  EXPECT_EQ(read_json(dir / "data/paddock/drive.json")["games"][0]["rating"], 125);
  EXPECT_EQ(read_json(files_under(dir / "data/paddock/laps").at(0))["seconds"], outcome.json()["lap_times"][0]);
}

TEST(Window, WithNoInputTheDemosParkIsFoundAndSkatedOnColemak) {
  REQUIRE_RELEASE_BUILD();
  const TempDir dir;
  const Outcome outcome = play_on_a_screen(dir, "skate");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Json run_file = read_json(dir / "run.json");
  std::vector<std::string> pressed;
  for (const Json& event : run_file["events"]) {
    if (event[2] == "down") pressed.push_back(event[1]);
  }
  EXPECT_EQ(run_file["scene"], "skate/park");
  EXPECT_THAT(pressed, ElementsAre("respawn", "brake", "jump", "flip", "trick"));
  const Json saved = read_json(dir / "data/paddock/drive.json");
  EXPECT_EQ(std::pair(saved["music"], saved["games"][0]["opponents"]), std::pair(Json(false), Json(3)));
}

TEST(Window, AFontThatCannotBeDrawnIsPassedOver) {
  const TempDir dir;
  dir.put(
      "fonts/only.bdf",
      "STARTFONT 2.1\nFONT -misc-only-bold-r-normal--8-80-75-75-c-80-iso10646-1\nSIZE 8 75 75\n"
      "FONTBOUNDINGBOX 8 1 0 0\nSTARTPROPERTIES 4\nFAMILY_NAME \"NanumGothic\"\nPIXEL_SIZE 8\n"
      "CHARSET_REGISTRY \"ISO10646\"\nCHARSET_ENCODING \"1\"\nENDPROPERTIES\nCHARS 1\nSTARTCHAR ga\nENCODING 44032\n"
      "SWIDTH 1000 0\nDWIDTH 8 0\nBBX 8 1 0 0\nBITMAP\nFF\nENDCHAR\nENDFONT\n");
  const fs::path settings = dir.put(
      "fonts.conf",
      fmt::format("<fontconfig><dir>{0}/fonts</dir><cachedir>{0}/cache</cachedir></fontconfig>", dir.path().string()));
  expect_succeeds({"env", "FONTCONFIG_FILE=" + settings.string(), kBinaryDir / "paddock-drive",
                   kTestData / "omt/made-track.omt", "--headless", "--seconds", "0.1", "--screenshot", dir / "a.png"});
}

TEST(Window, AFallFromTheAimToTheScore) {
  REQUIRE_RELEASE_BUILD();
  if (!exists(kBinaryDir / "paddock-dismount")) GTEST_SKIP() << "this build has no ODE";
  const TempDir dir;
  dir.put_demo_game();
  const Outcome outcome = play_on_a_screen(dir, "fall");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Json push = outcome.json()["push"];
  EXPECT_EQ(push["body"], "head");
  EXPECT_NEAR(push["heading"], 0.384, 0.01);
  EXPECT_GT(push["meter"], 0) << "it pulses";
  EXPECT_EQ(outcome.out, run({kBinaryDir / "paddock-dismount", dir / "game/props", "--push", "head", "--heading",
                              push["heading"].dump(), "--meter", push["meter"].dump(), "--headless", "--json"})
                             .out);
  EXPECT_THAT(read_text(dir / "data/paddock/dismount.json"), HasSubstr(outcome.json()["score"].dump()));
}

}  // namespace
}  // namespace paddock::test
