#pragma once

#include "paddock/driving/race.h"

namespace paddock::drive {

std::string result_text(const Race& race, bool as_json);
std::string why_stuck(const Race& race);

}  // namespace paddock::drive
