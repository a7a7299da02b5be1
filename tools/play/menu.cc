#include "play/menu.h"

namespace paddock::play {
namespace {

constexpr float kRowGap = 3;

}  // namespace

void Menu::begin(Display& display, const Input& input, vec2 at, float width, float row_height) {
  display_ = &display;
  input_ = &input;
  row_height_ = row_height;
  corner_ = at - vec2(0, row_height_ + kRowGap);
  width_ = width;
  if (rows_ > 0) {
    pressed_since_opening_ |= input.pressed;
    chosen_ = (std::min(chosen_, rows_ - 1) + rows_ + steps_of(Button::up, Button::down)) % rows_;
  }
  if (rows_ == 0) mouse_before_ = display_->mouse();
  rows_ = 0;
  confirms_a_choice_ = false;
}

bool Menu::next_row() {
  corner_.y += row_height_ + kRowGap;
  if (is_clicked() || (!ignores_hover_ && display_->mouse() != mouse_before_ && is_under_mouse())) chosen_ = rows_;
  const bool is_chosen = rows_++ == chosen_;
  Display::fill(corner_, corner_ + vec2(width_, row_height_), is_chosen ? kChosenRow : kShade, 5);
  return is_chosen;
}

bool Menu::is_under_mouse() const { return is_within(display_->mouse(), corner_, {width_, row_height_}); }

bool Menu::is_clicked() const { return input_->was_pressed(Button::click) && is_under_mouse(); }

int Menu::steps_of(Button back, Button on) const {
  const auto count = [&](Button button) {
    return input_->repeats(button) && (pressed_since_opening_ & Input::bit_of(button)) != 0 ? 1 : 0;
  };
  return count(on) - count(back);
}

int Menu::choice(const std::string& label, const std::string& value) {
  const bool is_chosen = next_row();
  const float left = corner_.x + 100, right = corner_.x + width_ - 10, middle = (left + right) / 2,
              top = corner_.y + row_height_ / 2 - 8.5F;
  const float height = 16 * std::min((right - left - 28) / display_->width_of(value, 16), 1.0F);
  display_->write({corner_.x + 10, top}, 16, label, kGrey);
  display_->write({middle, top + 8 - height / 2}, height, value, is_chosen ? kYellow : kWhite, 0.5F);
  if (!is_chosen) return 0;
  display_->write({left, top}, 16, "<");
  display_->write({right, top}, 16, ">", kWhite, 1);
  confirms_a_choice_ = input_->was_pressed(Button::confirm);
  if (is_clicked()) return display_->mouse().x < middle ? -1 : 1;
  return steps_of(Button::left, Button::right);
}

bool Menu::button(const std::string& label) {
  const bool is_chosen = next_row();
  display_->write(corner_ + vec2(width_ / 2, row_height_ / 2 - 8.5F), 16, label, is_chosen ? kYellow : kWhite, 0.5F);
  return std::exchange(confirms_a_choice_, false) || is_clicked() ||
         (is_chosen && input_->was_pressed(Button::confirm));
}

bool Menu::toggle(const std::string& label, bool is_on) {
  const bool is_turned = choice(label, is_on ? "On" : "Off") != 0;
  return is_on != is_turned;
}

bool Menu::holds(vec2 point) const {
  const float height = static_cast<float>(rows_) * (row_height_ + kRowGap);
  return is_within(point, corner_ + vec2(0, row_height_ - height), {width_, height});
}

void Menu::end() {
  mouse_before_ = display_->mouse();
  if (!holds(mouse_before_)) {
    ignores_hover_ = input_->is_down(Button::click);
  } else if (input_->was_pressed(Button::click)) {
    ignores_hover_ = false;
  }
}

}  // namespace paddock::play
