#pragma once

#include "paddock/formats/gltf/gltf_objects.h"
#include "paddock/formats/gltf/gltf_surfaces.h"

namespace paddock::gltf {

/// Other programs' collision: OMI's shapes, and Godot's suffixes. It adds to what the tags say, and takes nothing away.
class Colliders {
 public:
  Colliders(GltfFile& file, Materials& materials, Surfaces& surfaces, Scene& scene)
      : file_(file), materials_(materials), surfaces_(surfaces), scene_(scene) {}

  /// The tags for an object's own faces, with what its suffix says of them.
  static Attributes tags_of_faces(const Object& object);
  /// Hangs from the scene's node for that object the hidden faces of its collider or trigger, if it has one.
  void add(const Object& object, Index node);
  /// The faces of an object's trigger, in world space.
  std::vector<Triangle> trigger_of(const Object& object);

 private:
  std::vector<Triangle> triangles_of_shape(Value use, const std::string& name);
  const std::vector<Triangle>& hull_of(std::int64_t mesh);
  void add_faces(const Object& object, Index node, std::span<const Triangle> triangles, const char* tag);

  GltfFile& file_;
  Materials& materials_;
  Surfaces& surfaces_;
  Scene& scene_;
  std::map<std::int64_t, std::vector<Triangle>> hulls_;
  std::size_t faces_ = 0;
};

}  // namespace paddock::gltf
