#pragma once

#include "paddock/pipeline/changes.h"
#include "paddock/pipeline/written.h"

namespace paddock {

/// Writes every entry of the game, with the changes, as the tree of loose files that it can read in place of its
/// archives. Throws Error if the input is no such game.
FolderResult write_loose_tree(Session& session, const EntryIndex& index, std::span<const ChangedEntry> changes,
                              const OutputOptions& output);

}  // namespace paddock
