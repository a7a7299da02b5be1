#pragma once

#include "demo/circuit.h"
#include "demo/modelling.h"

namespace paddock::demo {

/// The land, the lake, the invisible wall around them, and all that stands on them.
void add_scenery(Model& model, const Circuit& circuit);

/// A `skydome.1s`.
Bytes write_sky();

}  // namespace paddock::demo
