#include "play/desktop.h"

#include <fmt/core.h>

#include "demo/demo_game.h"
#include "paddock/base/error.h"
#include "play/program.h"
#include "system/process.h"

namespace paddock::play {
namespace {

constexpr int kSavedVersion = 1;

}  // namespace

void save(const SavedFile& file, const Json& members) {
  static std::set<std::string> said;
  try {
    file.write(members);
  } catch (const std::exception& error) {
    if (said.insert(error.what()).second) print_warning(fmt::format("nothing is remembered: {}", error.what()));
  }
}

std::string lasting_path(const std::string& path) {
  std::error_code error;
  const fs::path whole = fs::canonical(to_path(path), error);
  return error ? path : path_text(whole);
}

Desktop::Desktop(const std::string& name, bool full_screen, SoundSwitches sound)
    : window(display, full_screen), saved(user_data_folder() / (name + ".json"), kSavedVersion) {
  const Json json = saved.read();
  mixer.switches = {sound.music && saved_flag(json, "music", true), sound.effects && saved_flag(json, "effects", true)};
}

void Desktop::set_sound(SoundSwitches sound) {
  if (sound.music != mixer.switches.music) save(saved, {{"music", sound.music}});
  if (sound.effects != mixer.switches.effects) save(saved, {{"effects", sound.effects}});
  mixer.switches = sound;
}

void Desktop::choose_sound(Menu& menu) {
  set_sound({menu.toggle("Music", mixer.switches.music), menu.toggle("Effects", mixer.switches.effects)});
}

const Input* Desktop::begin_frame(const std::string& title, bool takes_text) {
  const Input* input = window.begin_frame(title, takes_text);
  if (!input) return nullptr;
  if (!input->dropped.empty()) dropped = input->dropped;
  if (input->was_pressed(Button::music) || input->was_pressed(Button::effects)) {
    set_sound({mixer.switches.music != input->was_pressed(Button::music),
               mixer.switches.effects != input->was_pressed(Button::effects)});
    window.say(fmt::format("Music {}, effects {}", mixer.switches.music ? "on" : "off",
                           mixer.switches.effects ? "on" : "off"));
  }
  return input;
}

std::string Desktop::welcome(const std::string& title, const std::string& problem) {
  std::string last = saved_text(saved.read(), "last_game");
  std::error_code error;
  const bool has_last = !last.empty() && fs::exists(to_path(last), error);
  Menu menu;
  while (const Input* input = begin_frame("Paddock: welcome")) {
    const float middle = display.size().x / 2;
    display.write({middle, 80}, 48, title, kYellow, 0.5F);
    menu.begin(display, *input, {middle - 150, 170}, 300);
    const bool takes_last = has_last && menu.button("Play the last game");
    const bool takes_demo = menu.button("Play the demo");
    const bool quits = menu.button("Quit") || input->was_pressed(Button::escape);
    menu.end();

    const auto write_line = [&](float y, const std::string& text, raster::Color color) {
      const float width = std::max(display.width_of(text, 16), 1.0F);
      display.write({middle, y}, 16 * std::min((display.size().x - 40) / width, 1.0F), text, color, 0.5F);
    };
    write_line(290, "Or drop a game's folder, or a pack, on this window.", kWhite);
    if (has_last) write_line(320, "The last game is " + last, kGrey);
    write_line(370, problem, kRed);
    window.end_frame(paint_backdrop);

    if (quits) break;
    if (!dropped.empty()) return std::exchange(dropped, {});
    if (takes_last) return last;
    if (takes_demo) return path_text(demo::write_game(user_data_folder() / "demo"));
  }
  return {};
}

void Desktop::play_games(const std::string& title, const std::string& open_game,
                         const std::function<void(const std::string&)>& open, const std::function<void()>& play) {
  std::string game = open_game, problem;
  do {
    while (game.empty()) {
      std::string wanted = std::exchange(dropped, {});
      try {
        if (wanted.empty()) wanted = welcome(title, problem);
        if (wanted.empty()) return;
        open(wanted);
        game = wanted;
      } catch (const std::exception& error) {
        problem = error_in(wanted, error).what();
        print_warning(problem);
      }
    }
    save(saved, {{"last_game", lasting_path(game)}});
    problem.clear();
    try {
      play();
    } catch (const std::exception& error) {
      throw error_in(game, error);
    }
    game.clear();
  } while (!dropped.empty());
}

}  // namespace paddock::play
