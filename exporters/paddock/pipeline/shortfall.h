#pragma once

#include "paddock/output/output_folder.h"
#include "paddock/pipeline/session.h"

/// A result with new failures never replaces a whole one, unless the user forces it to.
namespace paddock {

/// The same for one damage to one file, however the way to that file was typed.
std::uint64_t key_of_failure(const Error& failure);

/// For the manifest: the scene's damage, and with `and_missing` the files that were not found for it.
std::vector<SourceRecord> shortfalls_of(const LoadedScene& loaded, bool and_missing);

/// Throws Error if the run has failures, and the scene lacks something that its earlier result in `folder` has.
void check_is_no_worse(Session& session, const OutputFolder& folder, const LoadedScene& loaded);

Error kept_earlier_result(std::string_view name);

}  // namespace paddock
