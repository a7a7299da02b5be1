#pragma once

#include "paddock/games/kartrider/edited_tree.h"

namespace paddock::kartrider {

using TrackObjects = std::vector<const one_s::TrackObject*>;

/// A movable object is both a model and a marker, and its user may have moved either. This makes the model go where
/// the marker has gone, and puts a move of the whole into the model's root where that can hold it.
void move_models_with_markers(const TrackEdit& edit);

/// The markers, movable objects and volumes of the edited scene take the places of the original's among `objects`.
void write_track_objects(const TrackEdit& edit, const SceneObjects& wanted, const Outline& outline, TreeWriter& trees,
                         TrackObjects& objects);

}  // namespace paddock::kartrider
