#pragma once

#include "paddock/import/game.h"

/// The scenes of a game that are neither tracks nor karts.
namespace paddock::kartrider {

/// f00.1s, f01.1s and so on, by name. Of two with one name, that of the earlier folder.
std::vector<const File*> clips_in(std::span<const Folder* const> folders);

/// As far as the search's scope asks. `is_game` says that the root has tracks or karts.
void find_other_scenes(const Folder& root, bool is_game, SceneSearch& search);

}  // namespace paddock::kartrider
