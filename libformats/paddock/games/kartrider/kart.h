#pragma once

#include "paddock/games/kartrider/one_s_tree.h"

namespace paddock::kartrider {

/// Half the width and length of the scene's first mesh, which is a kart's body.
Kart measure_kart(const Scene& scene);

/// Gives a model that has been read its skin, size and parameters.
void make_kart(Importer& importer);

void add_rider_mount_and_clips(Importer& importer, const one_s::Node& root, const TreeBuilder& trees,
                               Animator& animator);

}  // namespace paddock::kartrider
