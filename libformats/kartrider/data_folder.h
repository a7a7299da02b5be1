#pragma once

#include <string_view>

#include "tree/folder.h"

namespace paddock::kartrider {

/// The folder of a group such as "track" or "theme" directly under `root`, spelt with or without the closing
/// underscore.
const Folder* find_group(const Folder& root, std::string_view group);

}  // namespace paddock::kartrider
