#pragma once

#include <string_view>
#include <vector>

#include "paddock/io/disk.h"
#include "paddock/tree/archive.h"

/// An original game, made by code and written in the real formats.
namespace paddock::demo {

constexpr std::string_view kTrackId = "tracks/meadow_R01";

/// The files of the game's folder.
std::vector<NamedBytes> make_game();

/// Writes them to the folder `game` in `root`, and returns that. Throws Error.
fs::path write_game(const fs::path& root, bool force = false);

}  // namespace paddock::demo
