#pragma once

#include "paddock/ragdoll/fall.h"
#include "paddock/scene/verdict.h"

namespace paddock::dismount {

/// The figure on the stairs, with the fall as an animation. `ragdoll` is the scene that the figure came from.
ClassifiedScene fall_scene(Scene ragdoll, const Figure& figure, const Fall& fall);

}  // namespace paddock::dismount
