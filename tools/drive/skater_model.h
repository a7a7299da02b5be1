#pragma once

#include "paddock/driving/presentation.h"
#include "play/solids.h"

namespace paddock::drive {

/// A skateboard and a figure of boxes that stands on it. `metre` is the track's.
void draw_skater(raster::Painter& painter, const View& view, const ShownSkater& skater, Rgba shirt, float metre);

/// Thin bars along the rails that lie near the eye.
void draw_rails(raster::Painter& painter, const View& view, const pdk_rail_set* rails, float metre);

}  // namespace paddock::drive
