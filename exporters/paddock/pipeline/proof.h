#pragma once

#include "paddock/pipeline/changes.h"

namespace paddock {

/// Throws Error unless the untouched entries of `after` are as they were, and the others read as they were given.
void verify_rewritten(const Archive& before, std::span<const EntryChange> changes, const Archive& after);

/// Opens the session's input again with `stand_ins` in place, as the modded game would find its files. Reads each
/// edited scene from there, and returns a loss for each way in which it differs from what was asked. Returns nothing
/// if one cannot be read at all, which is then a failure of the session.
std::optional<std::vector<Error>> find_lost_edits(Session& session, StandIns stand_ins, std::span<SceneChange> scenes);

}  // namespace paddock
