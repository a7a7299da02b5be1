#pragma once

#include "paddock/formats/gltf/gltf_objects.h"
#include "paddock/formats/gltf/gltf_surfaces.h"

namespace paddock::gltf {

/// Most forms of export hold each solid face twice: where it is drawn, with one of the `exported` materials, and in a
/// collision mesh. While the two agree, the drawn faces are solid. Otherwise the collision meshes are what an engine
/// would use, so they are in their place. The scene's other faces must be there.
void add_collision_meshes(std::span<const Object> objects, const std::set<Index>& exported, Surfaces& surfaces,
                          Scene& scene);

/// Adds faces in world space that are of no material but `statement`.
void add_stated_faces(Scene& scene, Node node, std::span<const Triangle> triangles, const Statement& statement,
                      const std::string& surface = {});

}  // namespace paddock::gltf
