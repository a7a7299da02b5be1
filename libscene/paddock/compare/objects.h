#pragma once

#include "paddock/compare/timeline.h"
#include "paddock/scene/verdict.h"

namespace paddock {

/// A face of an object, and what it is.
struct ObjectFace {
  const Primitive* primitive = nullptr;
  Index face = 0;
  const Verdict* verdict = nullptr;

  const Face& corners() const { return primitive->faces[face]; }
  /// Before any morph or bone has bent it.
  Triangle triangle() const;
};

/// What a user takes for one thing: a node, with the children that only hold more of its faces.
struct SceneObject {
  std::string name;  ///< As plain_name() gives it.
  std::vector<Index> children;
  std::vector<Index> parts;  ///< They are not among `children`, and have no faces of their own.
  bool is_part = false;
  bool shows_marker = false;  ///< It belongs to a marker's model, such as an item box.
  std::vector<ObjectFace> faces;
  Bounds bounds;  ///< Of the faces, in its own frame.
  dmat4 world{1};
  double lever = 0;  ///< The largest offset from it up to the root, by which its place has been rounded.
};

/// A scene as it is compared: an object for each node. It borrows the scene.
class SceneObjects {
 public:
  explicit SceneObjects(const ClassifiedScene& classified);

  const ClassifiedScene& classified() const { return classified_; }
  const Scene& scene() const { return classified_.scene; }
  const Timeline& timeline() const { return timeline_; }
  Index size() const { return static_cast<Index>(objects_.size()); }
  const SceneObject& operator[](Index node) const { return objects_[node]; }
  const Node& node(Index index) const { return scene().nodes[index]; }
  /// Its own, or else that of its first part; kNoIndex for none.
  Index mesh_of(Index index) const {
    const bool is_in_parts = node(index).mesh == kNoIndex && !objects_[index].parts.empty();
    return node(is_in_parts ? objects_[index].parts.front() : index).mesh;
  }
  const Material& material_of(const ObjectFace& face) const { return scene().materials[face.primitive->material]; }

 private:
  const ClassifiedScene& classified_;
  Timeline timeline_;
  std::vector<SceneObject> objects_;
};

/// The corners of the box, or of a unit cube for one that is empty.
std::array<vec3, 8> corners_of(const Bounds& bounds);

/// How far rounding may have moved a point that lies at `place`.
double rounding_at(dvec3 place, double lever);

/// Whether they put all of `bounds` in the same place, but for rounding.
bool places_alike(const dmat4& a, const dmat4& b, const Bounds& bounds, double lever = 0);

bool is_invertible(const dmat4& matrix);

}  // namespace paddock
