#pragma once

#include "demo/circuit.h"
#include "paddock/base/bytes.h"
#include "paddock/scene/image.h"

namespace paddock::demo {

/// The circuit as a `track.1s`.
Bytes write_track(const Circuit& circuit);
Pixels draw_minimap(const Circuit& circuit);

}  // namespace paddock::demo
