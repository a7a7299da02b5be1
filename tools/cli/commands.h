#pragma once

#include "cli/options.h"

/// One function for each command, which calls the pipeline and prints its result. They throw Error when nothing at all
/// can be done.
namespace paddock {

ExitStatus run_open(const Options& options);
ExitStatus run_list(const Options& options);
ExitStatus run_info(const Options& options);
ExitStatus run_extract(const Options& options);
ExitStatus run_census(const Options& options);
ExitStatus run_export(const Options& options);
ExitStatus run_pack(const Options& options);
ExitStatus run_repack(const Options& options);
ExitStatus run_mod(const Options& options);
ExitStatus run_diff(const Options& options);
ExitStatus run_embed(const Options& options);
ExitStatus run_report(const Options& options);
ExitStatus run_check(const Options& options);
ExitStatus run_demo(const Options& options);

/// For files that are dropped on the program: an export with visible collision, and a report, in a folder beside it.
ExitStatus run_dropped(const std::vector<std::string>& paths);

}  // namespace paddock
