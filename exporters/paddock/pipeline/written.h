#pragma once

#include "paddock/output/manifest.h"
#include "paddock/pipeline/options.h"

namespace paddock {

/// The result of a run that writes into a folder.
struct FolderResult : RunResult {
  fs::path folder;                  ///< Empty if there was nothing to write, so that no folder was made.
  std::vector<ManifestItem> items;  ///< Those that are done.
  std::size_t unchanged = 0;        ///< Of the items: they were up to date, and were left as they were.
};

class LocalPaths;
class OutputFolder;
class Session;

/// Writes the manifest, and ends the session. An item that failed is empty. `unlisted` is kept out of the manifest.
FolderResult finish_writing(Session& session, OutputFolder& folder, std::vector<std::optional<ManifestItem>> items,
                            const LocalPaths* unlisted = nullptr);

}  // namespace paddock
