#pragma once

#include "paddock/games/kartrider/edited_objects.h"

namespace paddock::kartrider {

/// Writes the scene's attributes, its fog and its course into the object `track`, and the frame of its minimap.
void write_settings(const TrackEdit& edit, TrackObjects& objects);

/// The number of laps lies in the game's list of tracks. Returns false if the edit leaves it to the game.
bool write_laps(const TrackEdit& edit);

}  // namespace paddock::kartrider
