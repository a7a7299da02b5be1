#pragma once

#include "paddock/import/format.h"
#include "paddock/import/game.h"

/// The registry's rows for Hot Wheels Mechanix, which stands for all of AWE's games.
namespace paddock::mechanix {

constexpr std::string_view kRules = "mechanix";

/// To a metre.
constexpr float kCentimetres = 100;

std::vector<RoleFiles> files_for(std::string_view id);
std::optional<VehiclePart> vehicle_part_of(std::string_view id);

extern const Format kOmtFormat;
extern const Game kGame;

}  // namespace paddock::mechanix
