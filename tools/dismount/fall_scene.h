#pragma once

#include "dismount/fall.h"
#include "paddock/scene/verdict.h"

namespace paddock::dismount {

/// The stairs and some ground around them, solid, in a pack's axes.
Scene stairs_scene();

/// The figure on the stairs, with the fall as an animation. `ragdoll` is the scene that the figure came from.
ClassifiedScene fall_scene(Scene ragdoll, const Figure& figure, const Fall& fall);

}  // namespace paddock::dismount
