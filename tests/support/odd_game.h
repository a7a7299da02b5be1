#pragma once

#include "support/support.h"

namespace paddock::test {

/// Writes a tiny KartRider whose track `odd_R01` has one of everything that a `.1s` can hold, and a reversed twin and a
/// sky. Returns its folder.
fs::path put_odd_game(const TempDir& dir);

/// Eight texels square, each different.
Pixels patterned_pixels(std::uint8_t seed, std::uint8_t alpha = 255);

}  // namespace paddock::test
