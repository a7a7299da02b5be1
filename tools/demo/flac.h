#pragma once

#include <span>

#include "paddock/base/bytes.h"

namespace paddock::demo {

/// One channel, not compressed. Later clients keep their cues as FLAC, and `paddock` links no library of sound.
Bytes write_flac(std::span<const std::int16_t> samples, int sample_rate);

}  // namespace paddock::demo
