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
  /// Whether Paddock's own files in a folder that was given may be replaced, as the run does not read its output.
  bool skips_own_output = true;

  /// Throws Error if `target`, which exists, must stay as it is.
  void check_may_replace(const fs::path& target, bool is_own) const;
};

}  // namespace paddock
