#pragma once

#include "paddock/games/kartrider/edited_objects.h"

namespace paddock::kartrider {

/// Writes the scene's attributes, its fog and its course into the object `track`, and the frame of its minimap.
void write_settings(const TrackEdit& edit, TrackObjects& objects);

}  // namespace paddock::kartrider
