#pragma once

#include "paddock/games/kartrider/one_s_tree.h"

namespace paddock::kartrider {

/// Fills the scene with a character or a pet: its skeleton, what rides on that, its skin, its faces and its clips.
void make_character(Importer& importer, const one_s::Node& root, TreeBuilder& trees, Animator& animator);

}  // namespace paddock::kartrider
