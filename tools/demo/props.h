#pragma once

#include <vector>

#include "paddock/tree/archive.h"

namespace paddock::demo {

/// A textured, animated 3DS model, and a CFL archive that holds a jointed figure.
std::vector<NamedBytes> make_props();

}  // namespace paddock::demo
