#pragma once

#include "drive/lineup.h"
#include "play/window.h"

namespace paddock::drive {

/// Lets the player change the lineup. Returns true for a race, and false to quit.
bool visit_garage(play::GameData& data, Lineup& lineup, play::Window& window, play::Display& display);

}  // namespace paddock::drive
