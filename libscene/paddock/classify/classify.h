#pragma once

#include <string>
#include <vector>

#include "paddock/classify/rules.h"
#include "paddock/scene/verdict.h"

namespace paddock {

/// Says what every face is. For each property the first rule to set it wins, and the source speaks last.
Classification classify(const Scene& scene, const RuleSet& rules);

/// In degrees: `given`, or else the limit under which an edited scene was exported, or else the usual one.
double slope_limit_of(const Scene& scene, std::optional<double> given);

/// The scene with its classification, and with what follows from that: the markers and course that faces with a role
/// stand for, and a start grid on the ground.
ClassifiedScene classified(Scene scene, const RuleSet& rules);

/// The names of the textures that drawn faces need and that were not found, sorted.
std::vector<std::string> missing_textures(const ClassifiedScene& classified);

}  // namespace paddock
