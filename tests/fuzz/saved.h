#pragma once

#include "fuzz/targets.h"

namespace paddock::fuzz {

/// What the two games remember: the garage's choices, a best lap and the best falls.
Target saved_choices_target();
Target saved_lap_target();
Target saved_falls_target();

}  // namespace paddock::fuzz
