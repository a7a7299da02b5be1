#pragma once

#include <string_view>

#include "base/bytes.h"
#include "model/image.h"

namespace paddock::omt {

/// A `Canv` chunk in any of its encodings. Keyed pixels get alpha 0 and keep their colour.
Pixels read_canvas(ByteView bytes, std::string_view label);

}  // namespace paddock::omt
