#pragma once

#include <optional>

#include "paddock/io/disk.h"

namespace paddock::play {

struct FontFile {
  fs::path path;
  int index = 0;  ///< In a collection.
};

/// The system's bold face for Korean, which has Latin letters too.
std::optional<FontFile> system_font();

}  // namespace paddock::play
