#pragma once

#include "paddock/import/game.h"

namespace paddock::mechanix {

/// Takes a folder with files named like level1.omt for the game.
void find_levels_and_vehicles(const Folder& folder, SceneSearch& search);

}  // namespace paddock::mechanix
