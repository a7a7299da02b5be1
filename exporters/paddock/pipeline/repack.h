#pragma once

#include "paddock/pipeline/observer.h"
#include "paddock/pipeline/written.h"

namespace paddock {

/// Writes a copy of each archive of the input that the folder `changes` changes, and of the game's list of archives.
/// Each is read back before any is published. An input that is one archive is written even if nothing changes.
FolderResult repack(const InputOptions& input, const std::string& changes, const OutputOptions& output,
                    Observer& observer);

}  // namespace paddock
