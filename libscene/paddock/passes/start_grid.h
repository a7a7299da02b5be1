#pragma once

#include "paddock/scene/verdict.h"

namespace paddock {

/// Drops each starting place onto the ground beneath it. One with no ground stays where it is.
void settle_start_grid(ClassifiedScene& classified);

}  // namespace paddock
