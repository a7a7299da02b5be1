#pragma once

#include "paddock/driving/race.h"
#include "play/display.h"

/// For those who study the physics.
namespace paddock::drive {

/// With the world's axes, as they look from the `eye`.
void show_telemetry(play::Display& display, const Racer& racer, const Pose& eye);
/// Sliders for the player's parameters, which act at once.
void edit_parameters(const play::Display& display, Race& race);

/// A ray is green if it touches. `view` is from within the vehicle's frame.
void draw_box_and_rays(raster::Painter& painter, const View& view, const Presentation& shown);
/// The velocity in yellow, and its forward and sideways parts in blue and red, each as far as they carry in 0.15 s.
void draw_motion_vectors(raster::Painter& painter, const View& view, const Pose& pose, const Racer& racer);

}  // namespace paddock::drive
