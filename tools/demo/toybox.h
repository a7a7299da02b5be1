#pragma once

#include <vector>

#include "paddock/tree/archive.h"

namespace paddock::demo {

/// A folder in the manner of Hot Wheels Mechanix: an oval level, its sky and a file of vehicles.
std::vector<NamedBytes> make_toybox();

}  // namespace paddock::demo
