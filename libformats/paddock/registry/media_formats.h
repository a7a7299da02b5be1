#pragma once

#include "paddock/import/format.h"

namespace paddock {

/// Every kind that decode_image() reads.
extern const Format kImageFormat;

extern const Format kWavFormat;

}  // namespace paddock
