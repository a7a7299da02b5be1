#pragma once

#include "paddock.hpp"
#include "paddock/io/disk.h"

namespace paddock::play {

/// A pack on disk. A whole game's has gigabytes, so only what is asked for is read, by one thread at a time.
class GamePack {
 public:
  /// Throws Error.
  explicit GamePack(const fs::path& path);

  const pdk::Pack& pack() const { return pack_; }
  std::string id(std::uint32_t scene) const { return pdk_scene_id(pack_, scene); }
  /// By its id, or the last parts of that. Throws Error, with the nearest ids.
  std::uint32_t find(const std::string& name) const;
  /// Those that have one of the bits of pdk_scene_contents.
  std::vector<std::uint32_t> scenes_with(std::uint32_t contents) const;

 private:
  FileHandle file_;
  pdk::Pack pack_;
};

}  // namespace paddock::play
