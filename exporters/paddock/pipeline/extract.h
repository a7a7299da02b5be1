#pragma once

#include <set>
#include "paddock/pipeline/observer.h"
#include "paddock/pipeline/written.h"

namespace paddock {

struct ExtractOptions {
  bool convert = false;          ///< Writes PNG, XML and WAV where that is possible.
  std::set<std::string> chosen;  ///< If there are any, only these paths. That of a folder ends in a slash.
};

/// Writes each entry as a file.
FolderResult extract_entries(const InputOptions& input, const OutputOptions& output, const ExtractOptions& options,
                             Observer& observer);

}  // namespace paddock
