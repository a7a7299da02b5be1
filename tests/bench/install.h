#pragma once

#include "paddock/io/disk.h"

namespace paddock::bench {

constexpr int kFullTrackCount = 300;

/// Writes an invented KartRider `Data` folder. With 300 tracks it has the size of a real one: 1,611 archives and 3 GB,
/// with 35 themes of 150 textures, and 1,100 karts. Fewer tracks shrink the rest in proportion. It is the same on every
/// run.
void write_install(const fs::path& folder, int tracks);

}  // namespace paddock::bench
