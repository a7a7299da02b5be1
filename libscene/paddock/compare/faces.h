#pragma once

#include <set>

#include "paddock/compare/difference.h"
#include "paddock/compare/face_match.h"

namespace paddock {

/// Compares the faces of two objects: where they lie, what they are, and how they look and bend.
class FaceComparer {
 public:
  FaceComparer(const SceneObjects& before, const SceneObjects& after) : before_(before), after_(after) {}

  ObjectMatch match(Index a, Index b) const;
  FaceMatch match_in_own_frames(Index a, Index b) const;

  /// What the vertices carry.
  void compare_vertices(Index a, Index b, const ObjectMatch& match, const Subject& object) const;
  /// Morphs and bones.
  void compare_bending(Index a, Index b, const ObjectMatch& match, const Subject& object) const;
  /// Which materials they have, and what they are. Differences within a material go to `of_materials`, once each.
  void compare_kinds(Index a, Index b, const FaceMatch& match, const Subject& object, Differences& of_materials);
  /// The materials that have been met so far, while a clip plays.
  void compare_appearances_again(const Timeline& before, const Timeline& after, Differences& of_materials) const;

 private:
  bool is_better(const FacePair& pair) const;
  /// The look of a face that is not drawn counts only where both sides keep it.
  bool looks_count(const FacePair& pair) const;
  bool differs_only_by_slope(Index a, Index b, const FacePair& pair) const;

  const SceneObjects& before_;
  const SceneObjects& after_;
  std::set<std::tuple<Index, Index, bool>> compared_materials_;
};

/// Whether the second weights of each morph that moves anything follow the first at all times.
bool weights_alike(const Timeline& before, Index mesh_before, const Timeline& after, Index mesh_after);

}  // namespace paddock
