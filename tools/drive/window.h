#pragma once

#include "drive/display.h"

namespace paddock::drive {

/// Plays in a window until it is closed. Throws Error if there can be none.
void play(Game& game, Display& display, bool autopilot);

}  // namespace paddock::drive
