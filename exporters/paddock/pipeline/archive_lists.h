#pragma once

#include "paddock/pipeline/changes.h"

namespace paddock {

/// What is to change in one archive of a game, or in one file that lies in none.
struct ChangedFile {
  EntryPlace place;  ///< Of one of its entries.
  std::vector<EntryChange> changes;
};

/// Keeps a game's list of its archives true to the archives that `repack` writes.
class ArchiveLists {
 public:
  explicit ArchiveLists(const Registry& registry) : registry_(&registry) {}

  /// If the user's change is to such a list, the list starts from that, and this returns true. Theirs may be of an
  /// earlier state of the game, so it is brought up to date with the archives that are there now.
  bool start_from(const ChangedFile& change, const EntryIndex& index);
  /// For the archive `name`, which belongs beside `member`'s. Does nothing if no list has it, unless it `is_new`.
  void update(const File& member, const std::string& name, const Archive& archive, std::uint64_t size,
              bool is_new = false);

  /// The game's lists that have been brought up to date, and their new content.
  const std::map<const File*, Bytes>& lists() const { return lists_; }

 private:
  const Registry* registry_;
  std::map<const File*, Bytes> lists_;
};

/// Without its folder.
std::string file_name_of(const Archive& archive);

}  // namespace paddock
