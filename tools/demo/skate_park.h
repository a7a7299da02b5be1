#pragma once

#include <vector>

#include "paddock/base/bytes.h"

namespace paddock::demo {

/// A small park with rails, as a GLB. Straight ahead of the start lies a kerb that is low enough to roll onto, so any
/// jump along it comes down on its rail.
std::vector<NamedBytes> make_skate_park();

}  // namespace paddock::demo
