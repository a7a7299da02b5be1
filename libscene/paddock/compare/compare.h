#pragma once

#include "paddock/compare/difference.h"
#include "paddock/compare/pairing.h"

namespace paddock {

struct CompareOptions {
  /// A game puts these at its markers by itself, so they say nothing of a track's own file.
  bool with_marker_models = true;
  /// Nor do these, where a game keeps them in files of their own.
  bool with_clips = true;
};

/// How `after` differs from `before` in meaning. The order and indexing of anything, the hierarchy, the way in which a
/// transform or a motion is split over nodes and keys, and rounding are no difference. coverage.cc accounts for every
/// member of a Scene. For a file that an editor has saved, see restore/restore.h first.
Differences compare(const ClassifiedScene& before, const ClassifiedScene& after, const CompareOptions& options = {});

struct ObjectChanges {
  Pairing pairing;
  std::vector<bool> differs;  ///< For each node of the second scene. Pictures and markers' models do not count.
};

/// The same comparison, object by object.
ObjectChanges find_changed_objects(const ClassifiedScene& before, const ClassifiedScene& after);

}  // namespace paddock
