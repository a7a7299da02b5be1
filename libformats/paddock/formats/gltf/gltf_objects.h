#pragma once

#include "paddock/formats/gltf/gltf_file.h"
#include "paddock/scene/name_tags.h"

namespace paddock::gltf {

/// What a node is for, by its `extras` or else by its name.
enum class Purpose : std::uint8_t {
  plain,
  group,
  settings,
  setting,
  collision,
  trigger,
  gate,
  route,
  route_point,
  grid,
  marker
};

/// A node in its place in the scene.
struct Object {
  Index node = 0;           ///< In the file.
  Index parent = kNoIndex;  ///< An earlier object.
  dmat4 local{1};
  dmat4 world{1};
  TaggedName name;
  Attributes inherited_tags;  ///< Its ancestors' tags, and then its own.
  Purpose purpose = Purpose::plain;
  std::vector<double> numbers;  ///< In its name: one for "gate 3" and two for "route 3-1". A copy of 3 is 3.001.
  const Json* extras = nullptr;
  std::int64_t mesh = -1;  ///< Its own, or that of its physics shape.
};

/// Those of the file's default scene, and of Paddock's hidden one, parents first.
std::vector<Object> list_objects(const GltfFile& file, Warnings& warnings);

/// An object stands for the pose that faces along its +Z.
Pose pose_of(const Object& object);

}  // namespace paddock::gltf
