#pragma once

#include <vector>

#include "paddock/import/format.h"

namespace paddock {

/// The folders given with `--textures`, and those below them.
std::vector<const Folder*> user_texture_folders(const ReadOptions& options);

/// Where a loose model's textures may be, nearest first: beside it, in folders with names like `textures` under its
/// own folder or the one above, and anywhere in the archive that holds it.
std::vector<const Folder*> folders_near(const File& model);

}  // namespace paddock
