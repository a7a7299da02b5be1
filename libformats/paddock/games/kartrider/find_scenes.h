#pragma once

#include "paddock/import/game.h"

namespace paddock::kartrider {

/// Finds the tracks, skies and karts of a game whose groups lie in `root`, and as far as the scope asks, its other
/// scenes.
void find_scenes(const Folder& root, SceneSearch& search);

}  // namespace paddock::kartrider
