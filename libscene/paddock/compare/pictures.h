#pragma once

#include <optional>
#include <string>

#include "paddock/scene/image.h"

namespace paddock {

/// How the second differs, such as "differ: 12 of 4,096"; nothing if they show the same. The colour of a
/// texel that is clear in both does not count, unless alpha does not either.
std::optional<std::string> pixel_difference(const Pixels& before, const Pixels& after, bool with_alpha = true);

/// The same for images in either form, or for none.
std::optional<std::string> image_difference(const Image* before, const Image* after, bool with_alpha = true);

/// What a file in a lossy format has lost of `wanted`, beyond what such formats always do; nothing if it is a fair
/// copy.
std::optional<std::string> loss_in_copy(const Pixels& wanted, const Pixels& copy);

}  // namespace paddock
