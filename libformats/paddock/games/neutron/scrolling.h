#pragma once

#include "paddock/scene/scene.h"

/// The Jimmy Neutron games. Their files look like those of AWE's other games, so only the user's choice of rules says
/// that a file is theirs.
namespace paddock::neutron {

constexpr std::string_view kRules = "neutron";

/// Moves the textures whose canvas ids say that they scroll.
void add_scrolling(Scene& scene);

}  // namespace paddock::neutron
