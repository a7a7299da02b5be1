#pragma once

#include "paddock/pipeline/changes.h"

namespace paddock {

/// Throws Error unless the untouched entries of `after` are as they were, and the others read as they were given.
void verify_rewritten(const Archive& before, std::span<const EntryChange> changes, const Archive& after);

/// What makes the session's input into the modded game.
struct Overlay {
  StandIns stand_ins;
  Layers layers;
};

/// For another tree of the inputs of `tree`.
Layers layers_of(const FileTree& tree, std::span<const ChangedEntry> entries);

/// Opens the session's input again under `overlay`, as the modded game would find its files. Reads each edited scene
/// from there, and returns a loss for each way in which it differs from what was asked, and for each of `entries` that
/// is not found there as it should be. Returns nothing if a scene cannot be read at all, which is then a failure of the
/// session.
std::optional<std::vector<Error>> find_lost_edits(Session& session, Overlay overlay, std::span<SceneChange> scenes,
                                                  std::span<const ChangedEntry> entries = {});

}  // namespace paddock
