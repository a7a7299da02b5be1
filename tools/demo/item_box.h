#pragma once

#include <vector>

#include "paddock/tree/archive.h"

namespace paddock::demo {

/// The meadow's item box, which turns inside a halo, and its pictures.
std::vector<NamedBytes> item_files();

}  // namespace paddock::demo
