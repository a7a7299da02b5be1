#pragma once

#include "drive/live_race.h"
#include "play/desktop.h"

namespace paddock::drive {

enum class Next : std::uint8_t { again, garage, quit };

/// Plays a race in a window, with its pause and its results, and returns what the player wants then.
Next play_race(LiveRace& live, play::Desktop& desktop, Toggles& toggles);

}  // namespace paddock::drive
