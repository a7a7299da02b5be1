#pragma once

#include <string>
#include <vector>

#include "paddock/scene/transform.h"
#include "paddock/scene/verdict.h"

namespace paddock {

/// Gives faces in world space, wound so that their cross product points to their front.
class WorldFaces {
 public:
  explicit WorldFaces(const Scene& scene);

  Triangle triangle(Index node, const Primitive& primitive, Index face) const {
    const Face& corners = primitive.faces[face];
    const auto point = [&](int corner) {
      return transform_point(matrices_[node], primitive.positions[corners[corner]]);
    };
    return mirrored_[node] ? Triangle{point(0), point(2), point(1)} : Triangle{point(0), point(1), point(2)};
  }
  std::vector<Triangle> triangles(const FaceGroup& group) const;

 private:
  const Scene& scene_;
  std::vector<dmat4> matrices_;
  std::vector<bool> mirrored_;
};

/// The solid faces that share a tag, class and surface.
struct CollisionSet {
  Tag tag = Tag::ground;
  std::string material_class;
  std::string surface;  ///< The game's own word, where it gave one.
  std::vector<Triangle> triangles;
};

/// Sorted by tag, class and surface.
std::vector<CollisionSet> collision_sets(const ClassifiedScene& classified);

/// The faces of one node and material that have a role.
struct RoleFaces {
  std::string name;  ///< The material's, or else the node's.
  const FaceGroup* group = nullptr;
  std::vector<Triangle> triangles;
};

std::vector<RoleFaces> faces_with_role(const ClassifiedScene& classified, Role role);

std::vector<Triangle> triangles_with_tag(const ClassifiedScene& classified, Tag tag);

}  // namespace paddock
