#pragma once

#include "paddock/pipeline/entry_index.h"

/// A `.pdkmod`, which is a mod in one file.
namespace paddock {

struct UnpackedMod {
  std::string title;
  std::shared_ptr<const Folder> files;  ///< The folder of changes that would ask for the same.
};

/// Throws Error if it is damaged, holds a program, or does not fit the game.
UnpackedMod unpack_mod(const EntryIndex& index, const SourcePtr& source);

}  // namespace paddock
