#pragma once

#include "paddock/pipeline/observer.h"
#include "paddock/pipeline/written.h"

namespace paddock {

/// Writes a site with a page for each scene. If there is any page, the last item is the index.
FolderResult write_report(const InputOptions& input, const OutputOptions& output, Observer& observer);

}  // namespace paddock
