#pragma once

#include "paddock/games/kartrider/track_edit.h"

namespace paddock::kartrider {

/// Returns the root of the kart's new model, or the old root if that is to stay as it is. Throws Error.
const one_s::Object* write_kart(const TrackEdit& edit);

}  // namespace paddock::kartrider
