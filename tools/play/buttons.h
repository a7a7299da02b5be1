#pragma once

#define SDL_MAIN_HANDLED
#include <SDL.h>

#include <map>

#include "play/input.h"

namespace paddock::play {

/// Turns SDL's events from the keyboard, the mouse and gamepads into Input.
class Buttons {
 public:
  /// Letters are then only typed, and mean nothing.
  bool takes_text = false;

  void take(const SDL_Event& event);
  /// What has happened since the last call.
  Input next_input(float seconds);

 private:
  /// `control` tells apart the keys, buttons and axes, since several may hold one Button down.
  void set(std::pair<int, int> control, ButtonSet buttons);

  std::map<std::pair<int, int>, ButtonSet> down_;
  Input input_;
  float until_repeat_ = 0;
};

}  // namespace paddock::play
