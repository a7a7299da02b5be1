#pragma once

#include "play/display.h"

namespace paddock::play {

/// Whether a window could be opened.
bool has_screen();

/// Shows a Display's frames 60 times a second, and reads the keyboard, the mouse and any gamepads. It sees to F11 and
/// F12 by itself.
class Window {
 public:
  /// Throws Error if there can be none. The display must outlive it.
  Window(Display& display, bool full_screen);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  /// Begins a frame of the display. Returns null once the user has closed the window. While it `takes_text`,
  /// letters are typed and are no buttons.
  const Input* begin_frame(const std::string& title, bool takes_text = false);
  void end_frame(const Display::Paint& paint_world);
  /// Shows a line of text for a moment.
  void say(std::string text);

 private:
  struct System;
  std::unique_ptr<System> system_;
};

}  // namespace paddock::play
