#pragma once

#include <optional>

#include "workbench/message.h"

namespace paddock::workbench {

/// The page, its scripts and its styles, by their paths. `language` is the user's own choice, if there is one.
std::optional<Reply> find_asset(const std::string& path, const std::string& language);

}  // namespace paddock::workbench
