#pragma once

#include <vector>

#include "paddock/scene/verdict.h"

namespace paddock {

/// Cuts a scene into its top-level objects: the roots that hold faces, or the children of a lone root that has none.
class SceneSplitter {
 public:
  explicit SceneSplitter(const ClassifiedScene& whole);

  const std::vector<Index>& objects() const { return objects_; }
  /// The object where it stands in the world, with its materials and animation. It has no course, so the faces of gates
  /// and markers become hidden ones.
  ClassifiedScene part(Index object) const;

 private:
  const ClassifiedScene& whole_;
  std::vector<std::vector<Index>> children_;
  std::vector<std::vector<const FaceGroup*>> groups_;
  std::vector<Index> objects_;
};

}  // namespace paddock
