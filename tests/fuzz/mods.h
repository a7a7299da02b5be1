#pragma once

#include "fuzz/targets.h"

namespace paddock::fuzz {

/// A `.pdkmod` as it is. Its checksums stop most changes, so the others reach its list and a difference inside a sound
/// zip.
Target mod_target();
Target mod_list_target();
Target mod_difference_target();

}  // namespace paddock::fuzz
