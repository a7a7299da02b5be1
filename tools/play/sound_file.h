#pragma once

#include "paddock/base/bytes.h"

namespace paddock::play {

struct DecodedSound {
  int channels = 1, sample_rate = 0;
  std::vector<std::int16_t> samples;
};

/// WAV, Ogg, FLAC or MP3, in mono or stereo. Throws Error.
DecodedSound decode_sound(ByteView file);

}  // namespace paddock::play
