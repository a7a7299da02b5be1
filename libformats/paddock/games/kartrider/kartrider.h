#pragma once

#include "paddock/import/format.h"
#include "paddock/import/game.h"

/// KartRider's rows of the registry.
namespace paddock::kartrider {

constexpr std::string_view kRules = "kartrider";

extern const Format kOneSFormat;
/// A `.1s` that holds an animation clip and no scene.
extern const Format kOneSClipFormat;
extern const Format kKtrkFormat;
extern const Game kGame;

}  // namespace paddock::kartrider
