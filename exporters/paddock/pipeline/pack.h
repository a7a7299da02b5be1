#pragma once

#include "paddock/pack/pack_writer.h"
#include "paddock/pipeline/entries.h"
#include "paddock/pipeline/observer.h"
#include "paddock/pipeline/options.h"

namespace paddock {

struct PackRunOptions {
  PackOptions form;
  std::vector<std::string> add;  ///< Globs for entries that go in as blobs.
  bool sounds = false;           ///< Adds those that the scenes use.
};

struct PackResult : RunResult {
  std::uint64_t bytes = 0;  ///< 0 if no pack was written.
  std::size_t scenes = 0, images = 0, blobs = 0;
};

/// Writes the scenes as one pack, in the order of their ids whichever is ready first.
PackResult write_pack(const InputOptions& input, const OutputOptions& output, const PackRunOptions& options,
                      Observer& observer);

/// A pack of these, in memory. With `roles`, it has those files too, and the ones that the scenes state. What fails is
/// left out, and is a failure of the session.
Bytes pack_in_memory(Session& session, std::span<const SceneRef> scenes, std::optional<RoleLists> roles = {});

}  // namespace paddock
