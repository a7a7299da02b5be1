#pragma once

#include "paddock/import/format.h"

namespace paddock::play {

/// Nothing if the file is not a game's own replay. Throws Error if it is a damaged one.
std::optional<RecordedRace> read_recorded_race(const std::string& path);

}  // namespace paddock::play
