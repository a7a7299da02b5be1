#pragma once

#include "paddock/pipeline/observer.h"
#include "paddock/pipeline/options.h"
#include "paddock/text/json.h"

namespace paddock::workbench {

/// What one of the page's buttons asks of the pipeline.
struct Task {
  std::string kind;                 ///< extract, convert, export, edit, pack, check, repack or share.
  InputOptions input;               ///< Its last mod is the user's own folder.
  std::vector<std::string> chosen;  ///< Scenes' ids, or entries' paths. That of a folder ends in a slash.
  std::string folder;               ///< To write to.
  std::string title;

  bool writes() const { return kind != "check"; }
};

/// Returns what the page shows of the result. Throws Error.
Json run_task(const Task& task, Observer& observer);

}  // namespace paddock::workbench
