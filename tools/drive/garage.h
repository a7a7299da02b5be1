#pragma once

#include "drive/lineup.h"
#include "play/desktop.h"

namespace paddock::drive {

/// Lets the player change the lineup. Returns true for a race, and false to quit. An empty vehicle is a box if it
/// was chosen, and else the track's usual one.
bool visit_garage(play::GameData& data, Lineup& lineup, bool vehicle_was_chosen, play::Desktop& desktop);

}  // namespace paddock::drive
