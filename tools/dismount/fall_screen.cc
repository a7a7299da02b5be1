#include "dismount/fall_screen.h"

#include <fmt/core.h>

#include "dismount/fall_sound.h"
#include "dismount/fall_view.h"
#include "paddock/base/error.h"
#include "paddock/base/text.h"
#include "play/menu.h"
#include "play/window.h"

namespace paddock::dismount {
namespace {

class FallScreen {
 public:
  FallScreen(const play::LoadedScene& ragdoll, const Figure& figure, const Push& push, bool full_screen)
      : figure_(figure),
        push_(push),
        window_(display_, full_screen),
        view_(ragdoll, figure),
        sound_(mixer_, ragdoll.pack, figure) {}

  std::optional<Fall> run() {
    while (const play::Input* input = window_.begin_frame(!is_watching_ ? "Paddock: aim"
                                                          : is_over()   ? "Paddock: score"
                                                                        : "Paddock: fall")) {
      if (input->was_pressed(play::Button::view)) view_.next_camera();
      if (is_watching_) {
        watch(*input);
      } else {
        aim(*input);
      }
      display_.write({24, display_.size().y - 24}, 13,
                     "Arrows: choose    Enter: go on    V: view    F11: full screen    F12: screenshot    Esc: quit");
      window_.end_frame(painting(input->seconds));
      if (quits_) break;
    }
    return fall_;
  }

 private:
  std::size_t tick() const { return std::min(static_cast<std::size_t>(ticks_), fall_->size() - 1); }
  bool is_over() const { return tick() + 1 == fall_->size(); }

  play::Display::Paint painting(float seconds) {
    if (!is_watching_) return view_.painting(at_rest(figure_), at_rest(figure_), 0, push_, display_.aspect(), seconds);
    const Fall& fall = *fall_;
    return view_.painting(fall[tick()], fall[is_over() ? tick() : tick() + 1], static_cast<float>(std::fmod(ticks_, 1)),
                          std::nullopt, display_.aspect(), seconds);
  }

  void begin_watching() {
    is_watching_ = true;
    ticks_ = 0;
    ticks_heard_ = 0;
    menu_ = {};
  }

  void aim(const play::Input& input) {
    constexpr double kStep = glm::pi<double>() / 36;
    const auto degrees = [](double radians) { return fmt::format("{}°", std::lround(glm::degrees(radians))); };
    sound_.rest();
    display_.write({24, 16}, 40, "Dismount", play::kYellow);
    menu_.begin(display_, input, {24, 64}, 280);
    push_.part = play::turned(push_.part, menu_.choice("Body", figure_.parts[push_.part].title), figure_.parts.size());
    if (const int steps = menu_.choice("Heading", degrees(push_.heading)))
      push_.heading = std::remainder(push_.heading + kStep * steps, glm::two_pi<double>());
    if (const int steps = menu_.choice("Pitch", degrees(push_.pitch)))
      push_.pitch = std::clamp(push_.pitch + kStep * steps, -glm::half_pi<double>(), glm::half_pi<double>());
    push_.meter = std::clamp(
        push_.meter - 0.04 * menu_.choice("Strength", fmt::format("{:.0f}%", 100 - 50 * push_.meter)), 0.0, 1.0);
    const bool pushes = menu_.button("Push");
    quits_ = menu_.button("Quit");
    menu_.end();
    if (!pushes) return;
    try {
      fall_ = simulate(figure_, push_);
      begin_watching();
    } catch (const Error& error) {
      window_.say(error.what());
    }
  }

  void show_score() {
    const Moment& now = (*fall_)[tick()];
    const float right = display_.size().x - 24;
    if (is_over()) best_ = std::max(best_, now.score);
    play::Display::fill({right - 200, 14}, {right + 10, 96 + 17 * now.parts.size()});
    display_.write({right, 18}, 44, with_commas(std::llround(now.score)), play::kYellow, 1);
    display_.write({right, 62}, 16, "Best " + with_commas(std::llround(best_)), play::kGrey, 1);
    for (std::size_t i = 0; i < now.parts.size(); ++i) {
      const float y = 88 + 17 * static_cast<float>(i);
      const raster::Color color =
          raster::mix(play::kWhite, play::kRed, static_cast<std::uint32_t>(256 * std::min(3 * now.parts[i].heat, 1.0)));
      display_.write({right - 190, y}, 14, figure_.parts[i].title, color);
      display_.write({right, y}, 14, with_commas(std::llround(now.parts[i].damage)), color, 1);
    }
  }

  void watch(const play::Input& input) {
    const bool was_over = is_over();
    ticks_ += 1000.0 * input.seconds / kTickMs;
    for (; ticks_heard_ <= tick(); ++ticks_heard_) sound_.hear((*fall_)[ticks_heard_], ticks_heard_);
    if (input.was_pressed(play::Button::confirm)) ticks_ = static_cast<double>(ticks_heard_ = fall_->size());
    show_score();
    if (!was_over) return;
    sound_.rest();
    menu_.begin(display_, input, {24, 64}, 200);
    const bool aims = menu_.button("Push again"), replays = menu_.button("Replay");
    quits_ = menu_.button("Quit");
    menu_.end();
    if (aims || replays) begin_watching();
    is_watching_ = !aims;
  }

  const Figure& figure_;
  Push push_;
  play::Display display_;
  play::Window window_;
  play::Mixer mixer_;
  play::Menu menu_;
  FallView view_;
  FallSound sound_;
  std::optional<Fall> fall_;
  double ticks_ = 0, best_ = 0;
  std::size_t ticks_heard_ = 0;
  bool is_watching_ = false, quits_ = false;
};

}  // namespace

std::optional<Fall> play_falls(const play::LoadedScene& ragdoll, const Figure& figure, const Push& first,
                               bool full_screen) {
  return FallScreen(ragdoll, figure, first, full_screen).run();
}

}  // namespace paddock::dismount
