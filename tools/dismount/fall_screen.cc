#include "dismount/fall_screen.h"

#include <fmt/core.h>

#include "dismount/aiming.h"
#include "dismount/best_falls.h"
#include "dismount/fall_sound.h"
#include "paddock/base/error.h"
#include "paddock/base/text.h"

namespace paddock::dismount {
namespace {

using play::Button;

constexpr vec2 kMenuCorner{24, 64};
constexpr float kMenuWidth = 260;

class FallScreen {
 public:
  FallScreen(play::Desktop& desktop, const play::LoadedScene& ragdoll, const Figure& figure, const Push& push,
             bool holds_meter)
      : desktop_(desktop),
        display_(desktop.display),
        figure_(figure),
        aiming_(figure, push, holds_meter),
        bests_(desktop.saved, figure),
        view_(ragdoll, figure),
        sound_(desktop.mixer, ragdoll.pack, figure) {}

  std::optional<Throw> run() {
    while (const play::Input* input = desktop_.begin_frame(title())) {
      if (input->was_pressed(Button::view)) view_.next_camera();
      if (is_watching_) {
        watch(*input);
      } else {
        aim(*input);
      }
      display_.write(
          {24, display_.size().y - 24}, 13,
          is_watching_
              ? "P: pause    Left, Right: one step    Down, Up: slower, faster    Enter: go on    V: view    Esc: quit"
              : "Click: choose a body    Drag: aim    Enter: push    V: view    F7, F8: music, effects    Esc: quit");
      desktop_.window.end_frame(painting(input->seconds));
      if (quits_ || input->was_pressed(Button::escape) || !desktop_.dropped.empty()) break;
    }
    return thrown_.fall.empty() ? std::nullopt : std::optional(thrown_);
  }

 private:
  std::string title() const {
    if (!is_watching_) return "Paddock: aim";
    return is_over() ? "Paddock: score" : is_paused_ ? "Paddock: paused" : "Paddock: fall";
  }

  std::size_t last_tick() const { return thrown_.fall.size() - 1; }
  std::size_t tick() const { return std::min(static_cast<std::size_t>(ticks_), last_tick()); }
  bool is_over() const { return tick() == last_tick(); }

  play::Display::Paint painting(float seconds) {
    if (!is_watching_)
      return view_.painting(at_rest(figure_), at_rest(figure_), 0, aiming_.push(), display_.aspect(), seconds);
    const Fall& fall = thrown_.fall;
    return view_.painting(fall[tick()], fall[is_over() ? tick() : tick() + 1], static_cast<float>(std::fmod(ticks_, 1)),
                          std::nullopt, display_.aspect(), seconds);
  }

  void begin_watching() {
    is_watching_ = true;
    is_paused_ = false;
    ticks_ = 0;
    ticks_heard_ = 0;
    menu_ = {};
  }

  void throw_figure(Push push) {
    try {
      thrown_ = {push, simulate(figure_, push)};
    } catch (const Error& error) {
      return desktop_.window.say(error.what());
    }
    best_before_ = bests_.all().empty() ? 0 : bests_.all().front().score;
    bests_.add({thrown_.fall.back().score, push});
    halvings_ = 0;
    begin_watching();
  }

  void aim(const play::Input& input) {
    sound_.rest();
    display_.write({24, 16}, 40, "Dismount", play::kYellow);
    menu_.begin(display_, input, kMenuCorner, kMenuWidth);
    aiming_.choose(menu_);
    desktop_.choose_sound(menu_);
    const bool pushes = menu_.button("Push"), shows_best = !bests_.all().empty() && menu_.button("Watch the best");
    quits_ = menu_.button("Quit");
    menu_.end();
    if (pushes || shows_best) return throw_figure(pushes ? aiming_.push() : bests_.all().front().push);

    aiming_.take_mouse(input, display_, view_, !menu_.holds(display_.mouse()));
    // Whoever aims means to push, whichever row the pointer last passed over.
    if (input.was_pressed(Button::click) && !menu_.holds(display_.mouse())) menu_.choose_first_row();
    aiming_.pulse_and_draw_meter(display_, input.seconds);
    show_bests();
  }

  void show_bests() {
    if (bests_.all().empty()) return;
    const float right = display_.size().x - 24;
    play::Display::fill({right - 200, 14}, {right + 10, 50 + 19 * bests_.all().size()});
    display_.write({right - 190, 20}, 16, "Best falls", play::kYellow);
    float y = 44;
    for (const BestFall& best : bests_.all()) {
      display_.write({right - 190, y}, 15, figure_.parts[best.push.part].title, play::kGrey);
      display_.write({right, y}, 15, with_commas(std::llround(best.score)), play::kWhite, 1);
      y += 19;
    }
  }

  void show_score() {
    const Moment& now = thrown_.fall[tick()];
    const float right = display_.size().x - 24;
    play::Display::fill({right - 200, 14}, {right + 10, 96 + 17 * now.parts.size()});
    display_.write({right, 18}, 44, with_commas(std::llround(now.score)), play::kYellow, 1);
    display_.write({right, 62}, 16,
                   now.score > best_before_ ? "A new best" : "Best " + with_commas(std::llround(best_before_)),
                   play::kGrey, 1);
    for (std::size_t i = 0; i < now.parts.size(); ++i) {
      const float y = 88 + 17 * static_cast<float>(i);
      const raster::Color color =
          raster::mix(play::kWhite, play::kRed, static_cast<std::uint32_t>(256 * std::min(3 * now.parts[i].heat, 1.0)));
      display_.write({right - 190, y}, 14, figure_.parts[i].title, color);
      display_.write({right, y}, 14, with_commas(std::llround(now.parts[i].damage)), color, 1);
    }
  }

  void advance(const play::Input& input) {
    constexpr int kMostHalvings = 3;
    const bool confirms = input.was_pressed(Button::confirm);
    // P, which is the autopilot's key in a race, pauses here, as Enter is taken.
    if (input.was_pressed(Button::autopilot) || (input.was_pressed(Button::pause) && !confirms))
      is_paused_ = !is_paused_;
    if (!is_over()) {
      halvings_ += (input.was_pressed(Button::down) ? 1 : 0) - (input.was_pressed(Button::up) ? 1 : 0);
      halvings_ = std::clamp(halvings_, 0, kMostHalvings);
    }

    if (const int steps = (input.repeats(Button::right) ? 1 : 0) - (input.repeats(Button::left) ? 1 : 0)) {
      is_paused_ = true;
      ticks_ = std::max(static_cast<double>(tick()) + steps, 0.0);
      ticks_heard_ = std::min(ticks_heard_, tick() + 1);
    }
    if (!is_paused_) ticks_ += std::ldexp(1000.0 * input.seconds / kTickMs, -halvings_);
    for (; ticks_heard_ <= tick(); ++ticks_heard_) sound_.hear(thrown_.fall[ticks_heard_], ticks_heard_);
    if (confirms && is_paused_) {
      is_paused_ = false;
    } else if (confirms) {
      // Skips to the end, in silence.
      ticks_heard_ = thrown_.fall.size();
      ticks_ = static_cast<double>(ticks_heard_);
    }
  }

  void watch(const play::Input& input) {
    const bool was_over = is_over();
    advance(input);
    show_score();
    if (!is_over() && (is_paused_ || halvings_ > 0)) {
      display_.write({24, 20}, 20,
                     fmt::format("{}, tick {} of {}", is_paused_ ? "Paused" : fmt::format("1/{} speed", 1 << halvings_),
                                 tick(), last_tick()),
                     play::kYellow);
    }
    if (!was_over || !is_over()) return sound_.go_on();

    sound_.rest();
    menu_.begin(display_, input, kMenuCorner, 200);
    const bool aims = menu_.button("Push again"), replays = menu_.button("Replay");
    quits_ = menu_.button("Quit");
    menu_.end();
    if (aims || replays) begin_watching();
    is_watching_ = !aims;
  }

  play::Desktop& desktop_;
  play::Display& display_;
  const Figure& figure_;
  Aiming aiming_;
  BestFalls bests_;
  play::Menu menu_;
  FallView view_;
  FallSound sound_;
  Throw thrown_;
  double ticks_ = 0, best_before_ = 0;
  std::size_t ticks_heard_ = 0;
  int halvings_ = 0;  ///< Of the speed.
  bool is_watching_ = false, is_paused_ = false, quits_ = false;
};

}  // namespace

std::optional<Throw> play_falls(play::Desktop& desktop, const play::LoadedScene& ragdoll, const Figure& figure,
                                const Push& first, bool holds_meter) {
  return FallScreen(desktop, ragdoll, figure, first, holds_meter).run();
}

}  // namespace paddock::dismount
