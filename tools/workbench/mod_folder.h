#pragma once

#include "paddock/import/input.h"

namespace paddock::workbench {

/// A folder of changes, as `--mod` takes it. Nothing in it is ever deleted: what is replaced or undone goes to a folder
/// of its own in there. All throws Error.
class ModFolder {
 public:
  /// Throws Error if writing there could change the game.
  ModFolder(fs::path folder, fs::path game);

  struct Contents {
    std::vector<std::string> files;   ///< The user's own, from the folder's top.
    std::vector<std::string> shared;  ///< The `.pdkmod` files of others, likewise.
    std::uint64_t stamp = 0;          ///< Changes when any of them does.
  };
  Contents contents() const;
  std::string path_of(const std::string& file) const { return path_text(folder_ / to_path(file)); }

  /// Puts a file that was called `name` in the place of one of the game's entries. `check` is given its path in the
  /// folder. If that throws, all is put back as it was.
  void replace(const ListedFile& entry, const std::string& name, ByteView bytes,
               const std::function<void(const std::string&)>& check) const;
  /// The same for a `.pdkmod`.
  void add_shared(const std::string& name, ByteView bytes, const std::function<void(const std::string&)>& check) const;
  /// One of contents().
  void undo(const std::string& file) const;

  /// Of `files`, the one from which an entry's change comes; empty if that is not known.
  static std::string source_of(const std::string& entry, std::span<const std::string> files);

 private:
  fs::path inside(const std::string& file) const;
  fs::path free_place_aside(const std::string& file) const;
  void put(const std::string& file, ByteView bytes, std::span<const std::string> rivals,
           const std::function<void(const std::string&)>& check) const;

  fs::path folder_, game_;
};

}  // namespace paddock::workbench
