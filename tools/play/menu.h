#pragma once

#include "play/display.h"

namespace paddock::play {

constexpr raster::Color kChosenRow = 0xF0905020;

/// For a screen of menus that has no world behind it.
inline void paint_backdrop(raster::Painter& painter) {
  painter.clear(packed({22, 30, 48, 255}), packed({58, 72, 100, 255}));
}

/// Rows for the keyboard, a gamepad and the mouse. They are named anew in each frame, between begin() and end().
class Menu {
 public:
  void begin(Display& display, const Input& input, vec2 at, float width, float row_height = 27);
  /// Returns -1 or 1 if it is turned to the left or right, and else 0.
  int choice(const std::string& label, const std::string& value);
  /// Returns whether it is pressed. Confirming on a choice presses the first button.
  bool button(const std::string& label);
  /// A choice of On and Off. Returns which it is now.
  bool toggle(const std::string& label, bool is_on);
  /// Whether the row that was named last is the chosen one.
  bool is_on_last_row() const { return chosen_ + 1 == rows_; }
  void choose_first_row() { chosen_ = 0; }
  void end();
  /// After end(): whether the point lies among its rows.
  bool holds(vec2 point) const;

 private:
  /// Draws the next row's plate, and returns whether it is the chosen row.
  bool next_row();
  bool is_under_mouse() const;
  bool is_clicked() const;
  /// -1, 0 or 1, again and again while a button is held.
  int steps_of(Button back, Button on) const;

  Display* display_ = nullptr;
  const Input* input_ = nullptr;
  vec2 corner_{0}, mouse_before_{0};
  float width_ = 0, row_height_ = 0;
  int rows_ = 0, chosen_ = 0;
  bool confirms_a_choice_ = false;
  ButtonSet pressed_since_opening_ = 0;  ///< A key that is still down from the race must choose nothing.
  bool ignores_hover_ = false;           ///< The pointer has been dragged in, and has not left or clicked since.
};

inline bool is_within(vec2 point, vec2 corner, vec2 size) {
  return glm::all(glm::greaterThanEqual(point, corner)) && glm::all(glm::lessThan(point, corner + size));
}

/// `steps` further in a ring of `count`.
inline std::size_t turned(std::size_t place, int steps, std::size_t count) { return (place + count + steps) % count; }

}  // namespace paddock::play
