#pragma once

#include <optional>
#include <string>
#include <vector>

#include "paddock/base/error.h"
#include "paddock/import/format.h"

namespace paddock {

/// Options that cannot go together.
struct UsageError : Error {
  using Error::Error;
};

/// What to read, and how. Paths are in UTF-8.
struct InputOptions {
  std::vector<std::string> paths;
  std::vector<const Folder*> folders;  ///< More inputs, which are already in memory.
  std::vector<std::string> only;       ///< Globs for the scenes, or the entries, to take. Empty for all.
  bool nested = false;                 ///< Whether entries that are archives give way to their own entries.
  ReadOptions read;
  std::vector<std::string> textures;  ///< Folders or archives that are searched first.
  std::string original;        ///< An input with the scenes from which edited ones get back what an editor has dropped.
  std::string rules;           ///< The name of a built-in set, or a file.
  std::string route;           ///< A CSV file.
  bool route_is_open = false;  ///< A course that is made from the route runs from its first point to its last.
  bool rails = false;          ///< Finds each scene's rails.
  std::string merge;           ///< The id of the one scene that all the chosen ones become.
  std::optional<float> scale;
  unsigned jobs = 0;  ///< 0 for one to a core.
  std::vector<std::string>
      mods;  ///< Folders of changes or `.pdkmod` files, which are laid over the first input in turn.
  std::vector<std::string> hidden;  ///< More paths that are passed over where they lie in an input.
};

/// Where to write.
struct OutputOptions {
  std::string path;
  bool force = false;  ///< Replaces files that Paddock did not write, and skips nothing.
};

/// How a run ended. Every call of the pipeline returns at least this, and throws Error only when it can do nothing.
struct RunResult {
  std::size_t done = 0;         ///< Items.
  std::vector<Error> failures;  ///< Sorted.
  bool cancelled = false;
};

}  // namespace paddock
