#pragma once

#include "paddock/games/kartrider/track_edit.h"

namespace paddock::kartrider {

/// All parts of a kart share one skin. This gives it to the materials that are new, and writes what has been painted on
/// it into the kart's own picture. Returns false if the skin's picture is left to the game.
bool write_skin(const TrackEdit& edit, const std::set<Index>& used);

}  // namespace paddock::kartrider
