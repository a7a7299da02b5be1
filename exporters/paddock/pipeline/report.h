#pragma once

#include "paddock/pipeline/observer.h"
#include "paddock/pipeline/written.h"
#include "paddock/report/report.h"

namespace paddock {

struct ReportOptions {
  report::Scripts scripts;
  bool has_3d = true;
};

/// Writes a site with a page for each scene. If there is any page, the last item is the index. When only some scenes
/// are chosen, it also lists the pages that are in the folder already.
FolderResult write_report(const InputOptions& input, const OutputOptions& output, const ReportOptions& options,
                          Observer& observer);

}  // namespace paddock
