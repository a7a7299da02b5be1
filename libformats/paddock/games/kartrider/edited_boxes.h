#pragma once

#include "paddock/games/kartrider/track_edit.h"

namespace paddock::kartrider {

/// A track says only where its item boxes stand. Their model is the theme's, so each change to one is a loss.
void refuse_edits_of_item_boxes(const TrackEdit& edit, const SceneObjects& wanted);

}  // namespace paddock::kartrider
