#pragma once

#include <functional>
#include <vector>

#include "paddock/io/disk.h"

namespace paddock {

/// What a run reads. No output replaces any of it, even with `--force`.
struct Sources {
  std::vector<fs::path> given;  ///< The files and folders that the options name.
  /// Knows the files that were found on the way, such as a texture beside a model. May be null.
  std::function<bool(const fs::path&)> has_used;

  /// Throws Error if `target`, which exists, must stay as it is. In a folder that was given, only what Paddock itself
  /// wrote may be replaced.
  void check_may_replace(const fs::path& target, bool is_own) const;
};

}  // namespace paddock
