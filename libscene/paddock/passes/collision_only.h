#pragma once

#include "paddock/scene/verdict.h"

namespace paddock {

/// What a game server needs: the solid faces, water and triggers as bare positions, none of them drawn, with the
/// course, markers and every node.
ClassifiedScene collision_only(const ClassifiedScene& whole);

}  // namespace paddock
