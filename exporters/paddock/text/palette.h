#pragma once

#include <string_view>

#include "paddock/scene/image.h"

namespace paddock {

/// The colour by which every view shows a material class, a collision tag or a role. Any other name gets a colour of
/// its own that stays the same from run to run.
Rgba legend_color(std::string_view name);

/// For a face whose texture was not found: that of its class, or a pale one, and a little different for each texture.
Rgba stand_in_color(std::string_view material_class, std::string_view texture);

}  // namespace paddock
