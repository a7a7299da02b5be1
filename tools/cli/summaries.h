#pragma once

#include "cli/options.h"

namespace paddock {

/// These print what a run has written, if anything, and return its exit status. `item` is what the items are called.
ExitStatus print_folder_summary(const FolderResult& result, std::string_view item, const PrintOptions& options);
ExitStatus print_report_summary(const FolderResult& result, const PrintOptions& options);
ExitStatus print_repack_summary(const RepackResult& result, const PrintOptions& options);
ExitStatus print_mod_summary(const ModResult& result, const std::string& path, const PrintOptions& options);
ExitStatus print_pack_summary(const PackResult& result, const std::string& path, const PrintOptions& options);
ExitStatus print_embed_summary(const FolderResult& result, const PrintOptions& options);

}  // namespace paddock
