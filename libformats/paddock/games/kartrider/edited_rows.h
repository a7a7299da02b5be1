#pragma once

#include "paddock/games/kartrider/track_edit.h"

/// What an edit changes in the game's lists of tracks.
namespace paddock::kartrider {

/// Returns false if the edit leaves the number of laps to the game.
bool write_laps(const TrackEdit& edit);

/// The title, the mode and the difficulty, where the user has changed them.
void write_menu_entry(const TrackEdit& edit);

/// For a track that is new: its rows in the catalogue and in each region's list, with its laps and its title. Throws
/// Error if the game has no catalogue.
void add_rows(const TrackEdit& edit);

}  // namespace paddock::kartrider
