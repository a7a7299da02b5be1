#pragma once

#include "paddock/formats/gltf/gltf_file.h"

namespace paddock::gltf {

/// A node in its place in the scene.
struct Object : Identity {
  Index node = 0;           ///< In the file.
  Index parent = kNoIndex;  ///< An earlier object.
  dmat4 local{1};
  dmat4 world{1};
  Attributes inherited_tags;  ///< Its ancestors' tags, and then its own.
  const Json* extras = nullptr;
  std::int64_t mesh = -1;  ///< Its own, or that of its physics shape.
};

/// Those of the file's default scene, and of Paddock's hidden one, parents first.
std::vector<Object> list_objects(const GltfFile& file, Warnings& warnings);

/// An object stands for the pose that faces along its +Z.
Pose pose_of(const Object& object);

}  // namespace paddock::gltf
