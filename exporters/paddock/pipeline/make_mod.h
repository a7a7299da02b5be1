#pragma once

#include "paddock/pipeline/observer.h"
#include "paddock/pipeline/options.h"

namespace paddock {

struct ModOptions {
  std::string changes;  ///< A folder of changes, or a `.pdkmod`.
  std::string title;    ///< By default, the name of the output without its extension.
  bool allow_losses = false;
};

struct ModResult : RunResult {
  struct Item {
    std::string path;
    bool is_new = false;
    std::uint64_t bytes = 0;  ///< What the mod holds of it.
  };

  std::string title;
  std::uint64_t bytes = 0;  ///< 0 if nothing has been written.
  std::vector<Item> items;
  std::vector<Error> losses;  ///< As in a RepackResult.
};

/// Writes one file from which anyone who has the same game gets what `repack` would write. It is applied and compared
/// with that before it appears. A mod is for others, so any file that fails stops it all.
ModResult make_mod(const InputOptions& input, const OutputOptions& output, const ModOptions& options,
                   Observer& observer);

}  // namespace paddock
