#include "dismount/aiming.h"

#include <fmt/core.h>

#include <algorithm>

namespace paddock::dismount {
namespace {

double as_heading(double radians) { return std::remainder(radians, glm::two_pi<double>()); }
double as_pitch(double radians) { return std::clamp(radians, -glm::half_pi<double>(), glm::half_pi<double>()); }
std::string strength_text(double meter) { return fmt::format("{:.0f}%", 100 - 50 * meter); }

}  // namespace

void Aiming::choose(play::Menu& menu) {
  constexpr double kAngleStep = glm::pi<double>() / 36, kMeterStep = 0.04;
  const auto degrees = [](double radians) { return fmt::format("{}°", std::lround(glm::degrees(radians))); };
  push_.part = play::turned(push_.part, menu.choice("Body", figure_.parts[push_.part].title), figure_.parts.size());
  if (const int steps = menu.choice("Heading", degrees(as_heading(push_.heading))))
    push_.heading = as_heading(push_.heading + kAngleStep * steps);
  if (const int steps = menu.choice("Pitch", degrees(as_pitch(push_.pitch))))
    push_.pitch = as_pitch(as_pitch(push_.pitch) + kAngleStep * steps);

  // Pulsing lies between the hardest push and the softest.
  const int steps = menu.choice("Strength", holds_meter_ ? strength_text(push_.meter) : "Pulsing");
  if (steps == 0) return;
  constexpr double kHardest = 0, kSoftest = 1;
  if (!holds_meter_) {
    holds_meter_ = true;
    push_.meter = steps > 0 ? kSoftest : kHardest;
  } else if (push_.meter == (steps > 0 ? kHardest : kSoftest)) {
    holds_meter_ = false;
  } else {
    push_.meter = std::clamp(push_.meter - kMeterStep * steps, kHardest, kSoftest);
  }
}

void Aiming::take_mouse(const play::Input& input, const play::Display& display, const FallView& view, bool is_free) {
  constexpr double kRadiansToAUnit = 0.008;
  const vec2 mouse = display.mouse();
  if (input.was_pressed(play::Button::click) && is_free) {
    push_.part = view.part_at(mouse / display.size()).value_or(push_.part);
    dragged_from_ = mouse;
  }
  if (!input.is_down(play::Button::click)) dragged_from_.reset();
  if (!dragged_from_ || *dragged_from_ == mouse) return;

  // The camera faces the figure, so the arrow's tip then goes the way that the mouse does.
  const glm::dvec2 drag = glm::dvec2(mouse - *dragged_from_) * kRadiansToAUnit;
  push_.heading = as_heading(push_.heading + drag.x);
  push_.pitch = as_pitch(push_.pitch - drag.y);
  dragged_from_ = mouse;
}

void Aiming::pulse_and_draw_meter(play::Display& display, float seconds) {
  pulsed_seconds_ += seconds;
  if (!holds_meter_) push_.meter = meter_at(pulsed_seconds_);

  constexpr vec2 kSize{300, 20};
  const vec2 corner(display.size().x / 2 - kSize.x / 2, display.size().y - 84);
  const auto power = static_cast<float>(1 - push_.meter);
  play::Display::fill(corner - vec2(70, 8), corner + kSize + vec2(60, 8));
  play::Display::fill(corner, corner + kSize, 0xFF403028, 3);
  play::Display::fill(corner, corner + kSize * vec2(std::max(power, 0.02F), 1),
                      raster::mix(play::kYellow, play::kRed, static_cast<std::uint32_t>(256 * power)), 3);
  display.write(corner + vec2(-60, 1), 16, "Power");
  display.write(corner + vec2(kSize.x + 50, 1), 16, strength_text(push_.meter), play::kWhite, 1);
}

}  // namespace paddock::dismount
