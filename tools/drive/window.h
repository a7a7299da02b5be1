#pragma once

#include <functional>

#include "drive/display.h"

namespace paddock::drive {

/// Whether a window could be opened.
bool has_display();

/// Plays in a window until it is closed, or `step` returns false. Throws Error if there can be none.
void play_in_window(const Racer& racer, Display& display, bool& autopilot, const std::function<bool(Keys)>& step);

}  // namespace paddock::drive
