#pragma once

#include "paddock/compare/difference.h"
#include "paddock/restore/lineage.h"

namespace paddock {

struct RestoreOptions {
  /// Even if no editor is known to have saved the scene, a mesh without vertex colours keeps the original's.
  bool always_keeps_colors = false;
};

struct RestoredScene {
  ClassifiedScene classified;
  Lineage lineage;
  Differences doubts;  ///< Edits that are garbled or unread. The scene has the original's values in their place.
};

/// `edited` as its user meant it: with what the editor has dropped, renamed or resampled by itself taken from
/// `original` again. Its Provenance says what that can be. What then differs from `original` is the user's doing.
RestoredScene restore(const ClassifiedScene& original, const ClassifiedScene& edited,
                      const RestoreOptions& options = {});

}  // namespace paddock
