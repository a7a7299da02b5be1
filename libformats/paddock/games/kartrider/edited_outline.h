#pragma once

#include "paddock/games/kartrider/track_edit.h"

namespace paddock::kartrider {

/// A movable object, or a volume, lies outside the tree of a `.1s` wherever an editor has put it, and the models of
/// item boxes are no part of the file. This is the hierarchy of an edited scene without them.
class Outline {
 public:
  Outline(const TrackEdit& edit, const SceneObjects& wanted, bool is_track);

  Index root = kNoIndex;         ///< The node that is the tree's root; kNoIndex if the tree needs a new one.
  std::vector<Index> top_nodes;  ///< What hangs from that new one.
  std::vector<Index> movables, volumes;

  const std::vector<Index>& children_of(Index node) const { return children_[node]; }
  /// Of its faces and all below it, wherever they move, in its own frame.
  const Bounds& bounds_of(Index node) const { return bounds_[node]; }
  /// The same in its parent's frame.
  Bounds reach_of(Index node) const;
  bool draws_anything(Index node) const { return draws_[node]; }

 private:
  void choose_root(const TrackEdit& edit);
  void measure(Index node);

  const SceneObjects& wanted_;
  std::vector<std::vector<Index>> children_;
  std::vector<Bounds> bounds_;
  std::vector<bool> draws_;
};

/// Whether its faces are an invisible volume. Only a track can have one.
bool is_volume(const TrackEdit& edit, const SceneObjects& wanted, Index node);

}  // namespace paddock::kartrider
