#pragma once

#include "paddock/compare/objects.h"

namespace paddock {

/// Which item of a second list each item of a first has become. kNoIndex stands for none.
struct Pairing {
  std::vector<Index> successors;    ///< For each of the first.
  std::vector<Index> predecessors;  ///< For each of the second.

  Pairing(std::size_t before, std::size_t after) : successors(before, kNoIndex), predecessors(after, kNoIndex) {}

  void join(Index before, Index after) {
    successors[before] = after;
    predecessors[after] = before;
  }
};

/// Goes by shapes, places and names together, since an editor reorders nodes and numbers their names. Parts are not
/// paired.
Pairing pair_objects(const SceneObjects& before, const SceneObjects& after);

Pairing pair_markers(std::span<const Marker> before, std::span<const Marker> after);

dmat4 matrix_of(const Pose& pose);
bool poses_alike(const Pose& a, const Pose& b);

}  // namespace paddock
