#pragma once

#include "drive/game.h"
#include "paddock/render/rasteriser.h"

namespace paddock::drive {

/// Lap, time, speed, the class under the wheels and the keys; and with `legend`, the colour of each class.
void draw_hud(raster::Canvas& canvas, const Game& game, bool legend);

}  // namespace paddock::drive
