#pragma once

#include "paddock/compare/faces.h"
#include "paddock/games/kartrider/edited_properties.h"

namespace paddock::kartrider {

/// As many of an object's faces as one node of the game can hold.
struct MeshPart {
  one_s::Properties properties;
  const one_s::VertexData* vertices = nullptr;  ///< Null where the original's geometry will do.
  bool is_drawn = true;
  bool is_solid = false;
};

/// Finds the geometry for the objects of an edited scene. Instances share theirs.
class MeshWriter {
 public:
  MeshWriter(const TrackEdit& edit, const SceneObjects& wanted, PropertyWriter& properties);

  /// `own` is the visit that the object was made from, or null. In a movable object, no tag makes faces solid.
  const std::vector<MeshPart>& parts_of(Index node, const Visit* own, bool is_movable);

 private:
  std::optional<MeshPart> with_old_geometry(Index node, const Visit& own, bool is_movable);
  std::vector<MeshPart> with_new_geometry(Index node, const Visit* own, bool is_movable);
  MeshPart part_for(const ObjectFace& face, FaceNeeds needs, const Visit* own);
  const one_s::VertexData* vertices_of(Index node, std::span<const ObjectFace* const> faces,
                                       const one_s::Properties& properties);

  const TrackEdit& edit_;
  const SceneObjects& wanted_;
  PropertyWriter& properties_;
  ControllerWriter controllers_;
  FaceComparer faces_;
  /// By the meshes, the original's geometry and properties, the two objects' mirroring, and whether it is movable.
  using Key = std::tuple<std::vector<Index>, const void*, Index, one_s::Properties, bool, bool, bool>;
  std::map<Key, std::vector<MeshPart>> parts_;
};

}  // namespace paddock::kartrider
