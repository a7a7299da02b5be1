#pragma once

#include "paddock/pipeline/changes.h"

namespace paddock {

/// Keeps a game's list of its archives true to the archives that `repack` writes.
class ArchiveLists {
 public:
  explicit ArchiveLists(const Registry& registry) : registry_(&registry) {}

  /// If the user's change is to such a list, the list starts from that, and this returns true. Theirs may be of an
  /// earlier state of the game, so it is brought up to date with the archives that are there now.
  bool start_from(const ChangedFile& change, const EntryIndex& index);
  /// For the archive `name`, which belongs beside `member`'s. Does nothing if no list has it.
  void update(const File& member, const std::string& name, const Archive& archive, std::uint64_t size);

  /// The game's lists that have been brought up to date, and their new content.
  const std::map<const File*, Bytes>& lists() const { return lists_; }

 private:
  const Registry* registry_;
  std::map<const File*, Bytes> lists_;
};

/// Without its folder.
std::string file_name_of(const Archive& archive);

}  // namespace paddock
