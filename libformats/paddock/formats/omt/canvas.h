#pragma once

#include <string_view>

#include "paddock/base/bytes.h"
#include "paddock/import/format.h"
#include "paddock/scene/image.h"

namespace paddock::omt {

extern const Format kCanvasFormat;

/// A `Canv` chunk in any of its encodings. Keyed pixels get alpha 0 and keep their colour.
Pixels read_canvas(ByteView bytes, std::string_view label);

}  // namespace paddock::omt
