#pragma once

#include <optional>

#include "paddock/io/disk.h"

namespace paddock::play {

struct FontFile {
  fs::path path;
  int index = 0;  ///< In a collection.
};

enum class Script : std::uint8_t { korean, chinese };

/// The system's bold face for that script. The Korean one has Latin letters too.
std::optional<FontFile> system_font(Script script);

}  // namespace paddock::play
