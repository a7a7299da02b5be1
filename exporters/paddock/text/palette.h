#pragma once

#include <string_view>

#include "paddock/scene/image.h"

namespace paddock {

/// The colour by which every view shows a material class, a collision tag or a role. Any other name gets a colour of
/// its own that stays the same from run to run.
Rgba legend_color(std::string_view name);

}  // namespace paddock
