#pragma once

#include <vector>

#include "paddock/import/format.h"

namespace paddock {

/// Where a loose model's textures may be, nearest first: beside it, and in folders with names like `textures` under its
/// own folder or the one above.
std::vector<const Folder*> folders_near(const File& model);

/// Finds the picture that a model names by a path from its author's disk. The user's folders come first. In them, and
/// then around the model, it tries the path, the name, and what the name may have been before it was cut short or
/// converted. See docs/3ds.md.
Found find_texture_by_path(const File& model, std::string_view stored, const ReadOptions& options);

}  // namespace paddock
