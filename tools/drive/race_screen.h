#pragma once

#include "drive/live_race.h"
#include "play/window.h"

namespace paddock::drive {

enum class Next : std::uint8_t { again, garage, quit };

/// Plays a race in a window, with its pause and its results, and returns what the player wants then.
Next play_race(LiveRace& live, play::Window& window, play::Display& display, Toggles& toggles);

}  // namespace paddock::drive
