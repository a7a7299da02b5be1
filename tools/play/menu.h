#pragma once

#include "play/display.h"

namespace paddock::play {

/// Rows for the keyboard, a gamepad and the mouse. They are named anew in each frame, between begin() and end().
class Menu {
 public:
  void begin(Display& display, const Input& input, vec2 at, float width);
  /// Returns -1 or 1 if it is turned to the left or right, and else 0.
  int choice(const std::string& label, const std::string& value);
  /// Returns whether it is pressed. Confirming on a choice presses the first button.
  bool button(const std::string& label);
  void end();

 private:
  /// Draws the next row's plate, and returns whether it is the chosen row.
  bool next_row();
  bool is_clicked() const;

  Display* display_ = nullptr;
  const Input* input_ = nullptr;
  vec2 corner_{0}, mouse_before_{0};
  float width_ = 0;
  int rows_ = 0, chosen_ = 0;
  bool confirms_a_choice_ = false;
};

/// `steps` further in a ring of `count`.
inline std::size_t turned(std::size_t place, int steps, std::size_t count) { return (place + count + steps) % count; }

}  // namespace paddock::play
