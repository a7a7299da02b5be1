#pragma once

#include "paddock/scene/scene.h"

namespace paddock {

vec4 value_at(const Channel& channel, float seconds);

/// Repeats the last key at `seconds`, if that is later. A channel can so keep its length in an animation of its own.
void hold_until(Channel& channel, float seconds);

/// Makes the animation's first frame the still, as far as nodes and moving textures go.
void take_first_frame(Scene& scene, const Animation& animation);

/// Bends each mesh as its bones and weights stand. What it had before becomes its bind pose.
void settle_meshes(Scene& scene);

/// With the bind pose in place of the still.
Primitive in_bind_pose(Primitive primitive);

/// Leaves the still, and nothing that could bend it.
void freeze(Primitive& primitive);

}  // namespace paddock
