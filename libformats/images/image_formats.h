#pragma once

#include "format.h"

namespace paddock {

/// Every kind that decode_image() reads.
extern const Format kImageFormat;

Facts image_facts(std::string_view kind, const Pixels& pixels);

}  // namespace paddock
