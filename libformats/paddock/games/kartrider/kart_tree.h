#pragma once

#include "paddock/games/kartrider/track_edit.h"

namespace paddock::kartrider {

/// The nodes and meshes of an edited kart; the original's own root if nothing has changed. Throws Error.
const one_s::Node* write_kart_tree(const TrackEdit& edit);

}  // namespace paddock::kartrider
