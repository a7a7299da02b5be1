#pragma once

#include "drive/lineup.h"

namespace paddock::drive {

/// The id of a flat ground that every game has, on which to try a vehicle.
constexpr std::string_view kTestGround = "test ground";

/// It has the handling of the lineup's vehicle.
play::LoadedScene load_test_ground(play::GameData& data, const Lineup& lineup);

/// A pack with the sounds of a race on the test ground, which has none of its own.
play::LoadedScene load_test_sounds(play::GameData& data, const Lineup& lineup, const GameFacts& vehicle);

}  // namespace paddock::drive
