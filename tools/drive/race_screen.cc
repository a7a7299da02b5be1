#include "drive/race_screen.h"

#include "paddock/base/error.h"

namespace paddock::drive {
namespace {

using play::Button;

/// Some buttons mean one thing to a driver, and another to a skater.
Keys keys_of(const play::Input& input, bool skates) {
  const auto key = [&](Button button, Key meaning) { return bit_of(meaning, input.is_down(button)); };
  const Keys shared = key(Button::throttle, Key::throttle) | key(Button::brake, Key::brake) |
                      key(Button::left, Key::left) | key(Button::right, Key::right) |
                      key(Button::respawn, Key::respawn);
  if (!skates) return shared | key(Button::drift, Key::drift) | key(Button::item, Key::item);
  return shared | key(Button::jump, Key::jump) | key(Button::flip, Key::flip) | key(Button::trick, Key::trick);
}

class RaceScreen {
 public:
  RaceScreen(LiveRace& live, play::Desktop& desktop)
      : live_(live), race_(live.race()), desktop_(desktop), display_(desktop.display) {}

  std::string title() const {
    return shows_results() ? "Paddock: results" : is_paused_ ? "Paddock: paused" : "Paddock: race";
  }
  bool has_replayed() const { return race_.is_replay() && race_.is_over(); }
  bool has_menu() const { return is_paused_ || shows_results(); }
  float ahead() const { return static_cast<float>(owed_ms_ / 1000); }

  /// The race goes on by its own frames, however long those of the window are.
  void advance(const play::Input& input) {
    constexpr int kCountdownMs = 3000;
    was_paused_ = is_paused_;
    if (input.was_pressed(Button::autopilot)) race_.autopilot = !race_.autopilot;
    if (is_paused_) return live_.pause_sound();
    const int until_countdown = -kCountdownMs - race_.player().status().clock.now;
    if (until_countdown > 0 && input.was_pressed(Button::confirm)) {
      owed_ms_ = until_countdown;
    } else if ((input.was_pressed(Button::pause) || input.was_pressed(Button::escape)) &&
               !race_.player().has_finished()) {
      is_paused_ = true;
      return;
    }
    const Keys keys = keys_of(input, race_.player().status().skate_state.has_value());
    tapped_ |= keys;
    owed_ms_ += 1000.0 * input.seconds;
    while (owed_ms_ >= race_.player().frame_ms() && !has_replayed()) {
      owed_ms_ -= race_.player().frame_ms();
      live_.step(race_.player().has_finished() ? 0 : std::exchange(tapped_, 0) | keys);
    }
  }

  std::optional<Next> show_menus(const play::Input& input) {
    if (input.was_pressed(Button::escape) && (was_paused_ || race_.player().has_finished())) return Next::quit;
    if (!was_paused_ && !shows_results()) return std::nullopt;
    const float middle = display_.size().x / 2,
                top = is_paused_ ? 100 : live_.hud().draw_results(display_, live_.best_laps()) + 8;
    menu_.begin(display_, input, {middle - 110, top}, 220);
    if (is_paused_) {
      display_.write({middle, 40}, 48, "Paused", play::kYellow, 0.5F);
      live_.hud().draw_keys(display_, 296);
      is_paused_ = !menu_.button("Resume") && (input.was_pressed(Button::confirm) || !input.was_pressed(Button::pause));
    }
    std::optional<Next> next;
    if (menu_.button("Race again")) next = Next::again;
    if (!race_.is_replay() && (menu_.button("Back to the garage") || input.was_pressed(Button::back)))
      next = Next::garage;
    if (menu_.button("Quit")) next = Next::quit;
    if (was_paused_) desktop_.choose_sound(menu_);
    menu_.end();
    if (!is_paused_ && was_paused_) menu_ = {};
    return next;
  }

 private:
  /// A moment after the finish, so that the keys of the race choose nothing.
  bool shows_results() const {
    return race_.player().has_finished() && race_.player().seconds() > race_.player().race_seconds() + 1.5;
  }

  LiveRace& live_;
  Race& race_;
  play::Desktop& desktop_;
  play::Display& display_;
  play::Menu menu_;
  double owed_ms_ = 0;
  Keys tapped_ = 0;  ///< Since the last step.
  bool is_paused_ = false, was_paused_ = false;
};

}  // namespace

Next play_race(LiveRace& live, play::Desktop& desktop, Toggles& toggles) {
  RaceScreen screen(live, desktop);
  play::Window& window = desktop.window;
  while (const play::Input* input = desktop.begin_frame(screen.title())) {
    toggles.take(*input);
    try {
      screen.advance(*input);
    } catch (const Error& error) {
      // The editor can make a model blow up.
      if (live.race().is_replay()) throw;
      window.say(error.what());
      window.end_frame([](raster::Painter& painter) { painter.clear(0, 0); });
      return Next::garage;
    }
    const play::Display::Paint world =
        live.show(screen.has_menu() ? toggles.without_panels() : toggles, screen.ahead());
    const std::optional<Next> next = screen.show_menus(*input);
    window.end_frame(world);
    if (next || screen.has_replayed() || !desktop.dropped.empty()) return next.value_or(Next::quit);
  }
  return Next::quit;
}

}  // namespace paddock::drive
