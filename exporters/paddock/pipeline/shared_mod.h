#pragma once

#include "paddock/pipeline/entry_index.h"

/// A `.pdkmod`, which is a mod in one file.
namespace paddock {

/// What is written from a mod is copied over a game, so a mod may hold only the kinds of file that are a game's data.
/// An export is none of those, and may hold much of the game.
class ShareableFiles {
 public:
  explicit ShareableFiles(const EntryIndex& index);

  /// Throws Error. `label` ends in the file's name.
  void check(const std::string& label, ByteView content) const;

 private:
  const Registry& registry_;
  std::set<std::string> extensions_;
};

struct UnpackedMod {
  std::string title;
  std::shared_ptr<const Folder> files;  ///< The folder of changes that would ask for the same.
};

/// Throws Error if it is damaged, holds what no mod may, or does not fit the game.
UnpackedMod unpack_mod(const EntryIndex& index, const SourcePtr& source);

}  // namespace paddock
