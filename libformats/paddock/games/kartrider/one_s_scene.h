#pragma once

#include "paddock/formats/one_s/one_s.h"
#include "paddock/import/importer.h"

namespace paddock::kartrider {

/// A track, sky, kart or any other `.1s` scene.
void import_one_s(Importer& importer);

/// What became of a node, each time that the walk met it: first through the scene, and then through each movable
/// object.
struct Visit {
  Index node = kNoIndex;         ///< The scene's node that has its mesh; none if it was dropped with all below it.
  one_s::Properties properties;  ///< Its own and inherited ones.
};

struct BuiltScene {
  std::vector<Visit> visits;
  std::vector<const one_s::TrackObject*> markers;  ///< What each of the scene's was made from.
  const one_s::TrackObject* settings = nullptr;    ///< The one that gave the course.
};

/// Fills the importer's scene.
BuiltScene build_scene(Importer& importer, const one_s::Document& document);

}  // namespace paddock::kartrider
