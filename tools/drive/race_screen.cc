#include "drive/race_screen.h"

#include "paddock/base/error.h"
#include "play/menu.h"

namespace paddock::drive {
namespace {

using play::Button;

Keys keys_of(const play::Input& input) {
  Keys keys = 0;
  for (const auto& [button, key] : {std::pair(Button::throttle, Key::throttle),
                                    {Button::brake, Key::brake},
                                    {Button::left, Key::left},
                                    {Button::right, Key::right},
                                    {Button::drift, Key::drift},
                                    {Button::item, Key::item},
                                    {Button::respawn, Key::respawn}})
    keys |= bit_of(key, input.is_down(button));
  return keys;
}

class RaceScreen {
 public:
  RaceScreen(LiveRace& live, play::Display& display) : live_(live), race_(live.race()), display_(display) {}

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
    if (is_paused_) return;
    const int until_countdown = -kCountdownMs - race_.player().status().clock.now;
    if (until_countdown > 0 && input.was_pressed(Button::confirm)) {
      owed_ms_ = until_countdown;
    } else if (input.was_pressed(Button::pause) && !race_.player().has_finished()) {
      return pause();
    }
    tapped_ |= keys_of(input);
    const int frame_ms = race_.player().frame_ms();
    for (owed_ms_ += 1000.0 * input.seconds; owed_ms_ >= frame_ms && !has_replayed(); owed_ms_ -= frame_ms)
      live_.step(race_.player().has_finished() ? 0 : std::exchange(tapped_, 0) | keys_of(input));
  }

  std::optional<Next> show_menus(const play::Input& input) {
    if (!was_paused_ && !shows_results()) return std::nullopt;
    const float middle = display_.size().x / 2, top = is_paused_ ? 130 : live_.hud().draw_results(display_) + 8;
    menu_.begin(display_, input, {middle - 110, top}, 220);
    if (is_paused_) {
      display_.write({middle, 64}, 48, "Paused", play::kYellow, 0.5F);
      Hud::draw_keys(display_, 270);
      is_paused_ = !menu_.button("Resume") && (input.was_pressed(Button::confirm) || !input.was_pressed(Button::pause));
    }
    std::optional<Next> next;
    if (menu_.button("Race again")) next = Next::again;
    if (!race_.is_replay() && (menu_.button("Back to the garage") || input.was_pressed(Button::back)))
      next = Next::garage;
    if (menu_.button("Quit")) next = Next::quit;
    menu_.end();
    if (!is_paused_ && was_paused_) menu_ = {};
    return next;
  }

 private:
  /// A moment after the finish, so that the keys of the race choose nothing.
  bool shows_results() const {
    return race_.player().has_finished() && race_.player().seconds() > race_.player().race_seconds() + 1.5;
  }

  void pause() {
    is_paused_ = true;
    live_.pause_sound();
  }

  LiveRace& live_;
  Race& race_;
  play::Display& display_;
  play::Menu menu_;
  double owed_ms_ = 0;
  Keys tapped_ = 0;  ///< Since the last step.
  bool is_paused_ = false, was_paused_ = false;
};

}  // namespace

Next play_race(LiveRace& live, play::Window& window, play::Display& display, Toggles& toggles) {
  RaceScreen screen(live, display);
  while (const play::Input* input = window.begin_frame(screen.title())) {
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
    if (next || screen.has_replayed()) return next.value_or(Next::quit);
  }
  return Next::quit;
}

}  // namespace paddock::drive
