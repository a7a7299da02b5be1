#pragma once

#include "paddock/games/kartrider/track_edit.h"

namespace paddock::kartrider {

constexpr std::uint32_t kMinimapSide = 256;

/// Draws the minimap of a track that is new, or whose outline the edit has changed, unless the user has given one. It
/// gets another frame if the course has outgrown its own. A new track gets its cards too.
void draw_menu_pictures(const TrackEdit& edit, bool is_repainted);

}  // namespace paddock::kartrider
