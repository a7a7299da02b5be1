#pragma once

#include "paddock/import/format.h"
#include "paddock/import/game.h"

/// The registry's rows for Hot Wheels Mechanix, which stands for all of AWE's games.
namespace paddock::mechanix {

constexpr std::string_view kRules = "mechanix";

/// To a metre.
constexpr float kCentimetres = 100;

extern const Format kOmtFormat;
extern const Game kGame;

}  // namespace paddock::mechanix
