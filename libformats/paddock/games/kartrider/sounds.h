#pragma once

#include "paddock/scene/game_facts.h"

/// Which of the game's files play which role, in the 2004 demo and in later clients alike.
namespace paddock::kartrider {

/// `engine` is its EngineSound, or empty.
std::vector<RoleFiles> files_of_kart(const std::string& engine);
/// `music` is its bgmTheme, or else its theme.
std::vector<RoleFiles> files_of_track(const std::string& music);
/// For a scene of which only the id is known.
std::vector<RoleFiles> usual_files(std::string_view scene_id);

}  // namespace paddock::kartrider
