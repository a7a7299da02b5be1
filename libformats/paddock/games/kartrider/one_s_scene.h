#pragma once

#include "paddock/games/kartrider/one_s_tree.h"

namespace paddock::kartrider {

/// A track, sky, kart or any other `.1s` scene.
void import_one_s(Importer& importer);

/// Of the node from which the model of a movable object hangs: the object's type.
constexpr const char* kMovableAttribute = "movable";

struct BuiltScene {
  std::vector<Visit> visits;                       ///< First through the scene, and then through each movable object.
  std::vector<const one_s::TrackObject*> markers;  ///< What each of the scene's was made from.
  std::map<Index, const one_s::TrackObject*> movables, volumes;  ///< By the scene's node that stands for each.
  const one_s::TrackObject* minimap = nullptr;
  const one_s::TrackObject* settings = nullptr;  ///< The one that gave the course.
};

/// Like a kart, a marker faces -Y.
Pose marker_pose(const one_s::Placement& place);

/// The far plane that the fog's distances are fractions of. `settings` is the XML of the object `track`.
float far_plane_of(const XmlElement& settings);
/// Nothing if it has no `fog`, or one whose mode means none.
std::optional<Fog> read_fog(const XmlElement& settings);

/// Fills the importer's scene.
BuiltScene build_scene(Importer& importer, const one_s::Document& document);

}  // namespace paddock::kartrider
