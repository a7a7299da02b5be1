#pragma once

#include "drive/lineup.h"
#include "system/saved_file.h"

/// The garage's choices, for each game by its path.
namespace paddock::drive {

/// What the game no longer has, or what is damaged, stays as in `usual`.
Lineup read_lineup(const Json& file, const std::string& game, const play::GameData& data, Lineup usual);
void save_lineup(const SavedFile& file, const std::string& game, const Lineup& lineup);

}  // namespace paddock::drive
