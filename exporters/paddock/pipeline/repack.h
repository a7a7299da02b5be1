#pragma once

#include "paddock/pipeline/observer.h"
#include "paddock/pipeline/written.h"

namespace paddock {

struct RepackOptions {
  std::string changes;        ///< A folder that is laid out as `extract` lays out the input, or a `.pdkmod`.
  bool allow_losses = false;  ///< Writes the other edits although some cannot be written.
  bool loose = false;         ///< Writes the whole game as the loose files that it can read in place of its archives.
};

struct RepackResult : FolderResult {
  std::vector<Error> losses;  ///< The edits that cannot be written. Unless they are allowed, they are failures too.
};

/// Writes a copy of each archive of the input that the changes change, and of the game's list of archives. It reads
/// all of that back, and compares it with what was asked, before it publishes any of it. An input that is one archive
/// is written even if nothing changes.
RepackResult repack(const InputOptions& input, const OutputOptions& output, const RepackOptions& options,
                    Observer& observer);

}  // namespace paddock
