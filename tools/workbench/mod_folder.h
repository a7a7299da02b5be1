#pragma once

#include <functional>

#include "paddock/io/disk.h"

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

  /// Shows `check` a mod that has only this file, or that is this file if it is a `.pdkmod`. Unless that throws, the
  /// file then takes the place of `rivals`. So the folder is sound whenever Paddock is killed.
  void put(const std::string& file, ByteView bytes, std::span<const std::string> rivals,
           const std::function<void(const std::string& mod, const std::string& path)>& check) const;
  /// One of contents().
  void undo(const std::string& file) const;

  /// Where another's mod of that name is kept.
  static std::string place_of_shared(const std::string& name);

 private:
  fs::path inside(const std::string& file) const;
  fs::path free_place_aside(const std::string& file) const;

  fs::path folder_, game_;
};

}  // namespace paddock::workbench
