#pragma once

#include <set>

#include "paddock/games/kartrider/track_edit.h"

namespace paddock::kartrider {

/// The game has no light, so a material that expects some becomes one that looks the same without.
void restate_as_unlit(const TrackEdit& edit, const std::set<Index>& used);

/// The game has no classes, only the words `surface` and `sound`. This gives each material the words for its class,
/// and classifies the scene by the game's rules. The textures must have their final names.
void restate_classes(const TrackEdit& edit, const std::set<Index>& used);

}  // namespace paddock::kartrider
