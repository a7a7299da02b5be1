#pragma once

#include "paddock/formats/gltf/gltf_file.h"

namespace paddock::gltf {

/// A node in its place in the scene, or one of the instances that a node has for a graphics card.
struct Object : Identity {
  Index node = 0;           ///< In the file.
  Index parent = kNoIndex;  ///< An earlier object.
  bool is_instance = false;
  Transform transform;
  std::optional<quat> inner;  ///< A matrix with a shear needs a second node, which has this rotation.
  dmat4 world{1};
  Attributes inherited_tags;  ///< Its ancestors' tags, and then its own.
  Value extras;               ///< Paddock's own, or null.
  Extras foreign_extras;
  std::int64_t mesh = -1;      ///< Its own, or in an export that of its physics shape.
  bool has_triangles = false;  ///< That mesh is not only lines or points.
  bool keeps_faces = true;     ///< Its mesh is a part of the level, and not only the shape of something.
  std::vector<Index> parts;    ///< The later objects that have its mesh for it.
  Index rail = kNoIndex;       ///< The ancestor that is tagged as a rail, and has no mesh of its own.
  std::optional<GodotCollider> godot_collider;
};

/// Those of the file's default scene, and of Paddock's hidden one, parents first.
std::vector<Object> list_objects(GltfFile& file, Warnings& warnings);

/// In its own name or `extras`.
bool has_rail_tag(const Object& object);

/// An object stands for the pose that faces along its +Z.
Pose pose_of(const Object& object);

}  // namespace paddock::gltf
