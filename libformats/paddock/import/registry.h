#pragma once

#include <span>

#include "paddock/import/format.h"
#include "paddock/import/game.h"

namespace paddock {

/// The formats and games that a run knows.
struct Registry {
  std::span<const Format* const> formats;  ///< In the order in which they are tried.
  std::span<const Game* const> games;

  /// Null for a file that no format reads.
  const Format* detect(std::string_view name, const Source& source) const;
  /// Whether a file's extension promises a scene or an archive. If detect() gives nothing for such a file, it has
  /// probably lost its header.
  bool is_named_as_source(std::string_view name) const;
};

}  // namespace paddock
