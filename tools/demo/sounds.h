#pragma once

#include "paddock/base/bytes.h"

/// Synthesised, as WAV files. Those that loop hold a whole number of their waves.
namespace paddock::demo {

Bytes engine_loop(int hertz);
Bytes tyre_loop();
/// A falling note in some noise.
Bytes thud(double hertz, double noisiness);
Bytes whoosh();
/// This one is FLAC.
Bytes beep(double hertz, double seconds);
/// Four bars that loop, some semitones higher.
Bytes tune(int transposed);

}  // namespace paddock::demo
