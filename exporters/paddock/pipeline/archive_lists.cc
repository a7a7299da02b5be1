// A game may list its archives with their sizes and hashes. A list that is among the user's changes is first brought
// into line with the archives as they are, and every list then follows each archive that is rewritten.
#include "paddock/pipeline/archive_lists.h"

#include <algorithm>

namespace paddock {

std::string file_name_of(const Archive& archive) { return archive.name().substr(archive.name().rfind('/') + 1); }

bool ArchiveLists::start_from(const ChangedFile& change, const EntryIndex& index) {
  const File& list = *change.place.neighbour;
  const auto is_its_list = [&](const Game* game) {
    return game->update_archive_list && same_ignoring_case(game->archive_list, list.name());
  };
  if (change.place.archive || !change.place.original || std::ranges::none_of(registry_->games, is_its_list))
    return false;
  lists_[&list] = change.changes.front().read();
  std::set<const Archive*> seen;
  for (const ListedFile& entry : index.entries()) {
    const Archive& archive = *entry.file->archive;
    std::error_code error;
    if (is_loose(*entry.file) || !seen.insert(&archive).second) continue;
    const std::uint64_t size = fs::file_size(to_path(archive.name()), error);
    if (!error) update(*entry.file, file_name_of(archive), archive, size);
  }
  if (lists_[&list] == list.read()) lists_.erase(&list);
  return true;
}

void ArchiveLists::update(const File& member, const std::string& name, const Archive& archive, std::uint64_t size,
                          bool is_new) {
  const Folder* beside = member.folder;
  while (beside && !beside->on_disk()) beside = beside->parent();
  for (const Game* game : registry_->games) {
    const File* list = beside && game->update_archive_list ? beside->find_file(game->archive_list) : nullptr;
    if (!list) continue;
    const SourcePtr now = lists_.contains(list) ? memory_source(list->label(), lists_[list]) : list->open();
    if (std::optional<Bytes> bytes = game->update_archive_list(*now, name, archive, size, is_new))
      lists_[list] = std::move(*bytes);
  }
}

}  // namespace paddock
