#pragma once

#include "paddock/scene/scene.h"

/// An export for editing says some things twice: a marker has a model, the start has a grid, the fog is among the
/// attributes, and a surface has both a class and the game's own words. Where the two come back disagreeing, these tell
/// which of them the user has left alone, whatever has become of the game meanwhile. They allow for an editor's
/// rounding.
namespace paddock {

std::uint32_t fingerprint_of(const Pose& pose);
std::uint32_t fingerprint_of_grid(const Course& course);
std::uint32_t fingerprint_of(const std::optional<Fog>& fog);
std::uint32_t fingerprint_of_words(const Material& material);
/// Of one thing that a game's menus say, such as its title.
std::uint32_t fingerprint_of_menu_text(std::string_view text);

/// All of those that the scene has.
std::set<std::uint32_t> fingerprints_in(const Scene& scene);

}  // namespace paddock
