#pragma once

#include "paddock/games/kartrider/one_s_tree.h"

namespace paddock::kartrider {

/// A track, sky, kart or any other `.1s` scene.
void import_one_s(Importer& importer);

struct BuiltScene {
  std::vector<Visit> visits;                       ///< First through the scene, and then through each movable object.
  std::vector<const one_s::TrackObject*> markers;  ///< What each of the scene's was made from.
  const one_s::TrackObject* settings = nullptr;    ///< The one that gave the course.
};

/// Fills the importer's scene.
BuiltScene build_scene(Importer& importer, const one_s::Document& document);

}  // namespace paddock::kartrider
