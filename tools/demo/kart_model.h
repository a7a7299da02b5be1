#pragma once

#include "paddock/base/bytes.h"

namespace paddock::demo {

/// A `model.1s`, with the parts and names of the game's karts.
Bytes write_kart();

}  // namespace paddock::demo
