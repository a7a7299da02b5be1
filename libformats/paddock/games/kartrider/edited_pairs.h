#pragma once

#include "paddock/games/kartrider/edited_looks.h"

namespace paddock::kartrider {

/// A node that has faces, in either scene.
struct Shape {
  Index node = 0;
  dmat4 world{1};
  std::vector<const FaceGroup*> groups;
};

/// The edited shape that an original one has become.
struct Successor {
  Shape shape;
  bool has_same_faces = false;  ///< In its own frame, so it may have been moved.
};

struct Pairing {
  std::map<Index, Successor> successors;  ///< By the original's node. One that is not here has been deleted.
  std::vector<Shape> added;
};

/// Goes by the faces, and then by the names, since a modelling program renumbers vertices and renames copies.
Pairing pair_shapes(const ClassifiedScene& original, const ClassifiedScene& edited, const Looks& looks);

/// Whether they put all of `bounds` in the same place, but for rounding.
bool place_alike(const dmat4& a, const dmat4& b, const Bounds& bounds);

/// A name as it is after a modelling program has had it.
std::string plain_name(const std::string& name);

}  // namespace paddock::kartrider
