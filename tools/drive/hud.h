#pragma once

#include "paddock/driving/racer.h"
#include "paddock/render/rasteriser.h"

namespace paddock::drive {

/// Lap, time, speed, the class under the wheels and the keys; and with `legend`, the colour of each class.
void draw_hud(raster::Canvas& canvas, const Racer& racer, bool legend);

}  // namespace paddock::drive
