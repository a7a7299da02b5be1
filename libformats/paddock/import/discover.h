#pragma once

#include <span>
#include <string>
#include <vector>

#include "paddock/import/game.h"
#include "paddock/import/input.h"

namespace paddock {

/// The scenes of the inputs, sorted by their ids, which are made to differ. With `only`, those whose ids or titles
/// match one of its globs, and their skies; archives that cannot hold them stay closed. Throws Error, with suggestions,
/// for a glob that matches nothing.
std::vector<SceneRef> find_scenes(FileTree& tree, std::span<const Input> inputs,
                                  std::span<const std::string> only = {});

/// The message for a glob, given with `flag`, that matches none of `names`.
std::string no_match_message(std::string_view flag, const std::string& glob, std::span<const std::string> names,
                             std::string_view what);

}  // namespace paddock
