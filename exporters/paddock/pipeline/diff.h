#pragma once

#include "paddock/compare/difference.h"
#include "paddock/pipeline/observer.h"
#include "paddock/pipeline/options.h"

namespace paddock {

/// An entry or a scene that is not the same in two inputs.
struct DiffItem {
  Change change = Change::changed;
  std::string path;  ///< An entry's path, or a scene's id.
  Differences differences;
};

struct DiffResult : RunResult {
  std::vector<DiffItem> items;          ///< Sorted by path.
  std::vector<std::string> equivalent;  ///< The entries that have other bytes, and mean the same.

  bool is_same() const { return items.empty() && failures.empty(); }
};

/// How the second of the options' two paths differs from the first. Games and archives are compared entry by entry,
/// and only the entries whose bytes differ are decoded. Inputs of different kinds are compared scene by scene.
DiffResult diff(const InputOptions& input, Observer& observer);

}  // namespace paddock
