#pragma once

#include <set>

#include "paddock/games/kartrider/track_edit.h"

namespace paddock::kartrider {

/// The pictures that the edit has left to the game.
struct KeptPictures {
  std::set<std::string> textures;
  bool minimap = false;

  void adopt(Scene& expected, const Scene& found) const;
};

/// A material of the game is named after its texture. This gives each of the `used` ones the name under which the game
/// will find its picture, and adds the pictures that are new or repainted to the track's own folder.
KeptPictures write_pictures(const TrackEdit& edit, const std::set<Index>& used);

}  // namespace paddock::kartrider
