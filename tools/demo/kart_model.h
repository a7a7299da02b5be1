#pragma once

#include "paddock/base/bytes.h"
#include "paddock/scene/image.h"

namespace paddock::demo {

/// A `model.1s`, with the parts and names of the game's karts.
Bytes write_kart();
/// A column for each finish and a row for each brightness. The bodywork's column lets the paint show through.
Pixels kart_skin();

}  // namespace paddock::demo
