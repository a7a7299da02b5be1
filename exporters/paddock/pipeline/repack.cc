#include "paddock/pipeline/repack.h"

#include <algorithm>

#include "paddock/output/output_folder.h"
#include "paddock/pipeline/changes.h"

namespace paddock {
namespace {

std::string file_name_of(const Archive& archive) { return archive.name().substr(archive.name().rfind('/') + 1); }

/// Untouched entries must be stored as they were, and the others must read as they were given.
void verify_rewritten(const Archive& before, std::span<const EntryChange> changes, const Archive& after) {
  after.verify();
  std::multimap<std::vector<std::string>, std::size_t> places;
  for (std::size_t i = 0; i < after.entries().size(); ++i) places.emplace(after.entries()[i].path, i);
  const auto require = [&](const Entry& entry, const std::function<bool(std::size_t)>& is_right) {
    const auto place = places.lower_bound(entry.path);
    if (place == places.end() || place->first != entry.path || !is_right(place->second))
      throw Error(after.name(), fmt::format("\"{}\" does not read back as it was written", join(entry.path, "/")));
    places.erase(place);
  };
  std::map<std::size_t, const EntryChange*> replaced;
  for (const EntryChange& change : changes) {
    if (change.index) replaced[*change.index] = &change;
  }
  const auto require_change = [&](const EntryChange& change) {
    const std::uint64_t hash = fast_hash(change.read());
    require(change.entry, [&](std::size_t place) { return fast_hash(after.read(place)) == hash; });
  };
  for (std::size_t i = 0; i < before.entries().size(); ++i) {
    replaced.contains(i) ? require_change(*replaced[i]) : require(before.entries()[i], [&](std::size_t place) {
      return after.fingerprint(place) == before.fingerprint(i);
    });
  }
  for (const EntryChange& change : changes) {
    if (!change.index) require_change(change);
  }
}

class Repacker {
 public:
  Repacker(Session& session, OutputFolder& folder) : session_(session), folder_(folder), group_(folder) {}

  ManifestItem write(const ChangedFile& changed) {
    if (!changed.path.empty()) return write_loose(*changed.member, changed.path, changed.changes.front().read());
    const Archive& archive = *changed.member->archive;
    const std::string name = file_name_of(archive);
    // A damaged archive would come out with checksums that vouch for the damage.
    archive.verify();
    std::optional<std::pair<const File*, Bytes>> list;
    const OutputRecord record = group_.add(
        path_for(name),
        [&](WholeFile& file) {
          archive.rewrite(changed.changes, {std::bind_front(&WholeFile::write, &file),
                                            std::bind_front(&WholeFile::overwrite_start, &file)});
        },
        [&](const SourcePtr& written) {
          const Format* format = session_.tree().registry().detect(name, *written);
          if (!format || !format->open) throw Error(written->name(), "it does not read back as an archive");
          const ArchivePtr reopened = format->open(written, name, session_.tree().options());
          verify_rewritten(archive, changed.changes, *reopened);
          list = updated_list(*changed.member, name, *reopened, written->size());
        });
    if (list) lists_[list->first] = std::move(list->second);
    const auto added = std::ranges::count_if(changed.changes, [](const EntryChange& change) { return !change.index; });
    return {.id = record.path,
            .sources = {{.path = archive.name()}},
            .outputs = {record},
            .summary = fmt::format("{} changed, {} added", count_of(changed.changes.size() - added, "entry", "entries"),
                                   added)};
  }

  ManifestItem copy(const File& archive) {
    const SourcePtr source = archive.open();
    const OutputRecord record = group_.add(
        path_for(archive.name()),
        [&](WholeFile& file) { source->stream(0, source->size(), std::bind_front(&WholeFile::write, &file)); },
        [&](const SourcePtr& written) {
          if (fast_hash(*written) != archive.fingerprint())
            throw Error(written->name(), "it does not read back as it was written");
        });
    return {.id = record.path, .sources = {{.path = archive.label()}}, .outputs = {record}, .summary = "no change"};
  }

  /// The archives and the list that describes them are replaced together.
  void publish(std::vector<std::optional<ManifestItem>>& items) {
    for (const auto& [list, bytes] : lists_) {
      items.emplace_back(write_loose(*list, {list->name()}, bytes));
      items.back()->summary = "the game's list of archives";
    }
    group_.publish();
  }

 private:
  /// Keys come from an archive's name, so a second of one name gets a folder and not a number.
  std::string path_for(const std::string& name) {
    std::vector<std::string> path{name};
    for (int number = 2; folder_.namer().is_taken(join(path, "/")); ++number) path = {std::to_string(number), name};
    return folder_.namer().claim(path);
  }

  ManifestItem write_loose(const File& file, const std::vector<std::string>& path, ByteView bytes) {
    const OutputRecord record = group_.add(path.size() == 1 ? path_for(path[0]) : folder_.namer().claim(path), bytes);
    return {.id = record.path,
            .sources = {{.path = file.label()}},
            .outputs = {record},
            .summary = "a file outside the archives"};
  }

  std::optional<std::pair<const File*, Bytes>> updated_list(const File& member, const std::string& name,
                                                            const Archive& rewritten, std::uint64_t size) {
    const Folder* beside = member.folder;
    while (beside && !beside->on_disk()) beside = beside->parent();
    for (const Game* game : session_.tree().registry().games) {
      const File* list = beside && game->update_archive_list ? beside->find_file(game->archive_list) : nullptr;
      if (!list) continue;
      const SourcePtr now = lists_.contains(list) ? memory_source(list->label(), lists_[list]) : list->open();
      if (std::optional<Bytes> bytes = game->update_archive_list(*now, name, rewritten, size))
        return std::pair(list, std::move(*bytes));
    }
    return std::nullopt;
  }

  Session& session_;
  OutputFolder& folder_;
  OutputFolder::Group group_;
  std::map<const File*, Bytes> lists_;
};

}  // namespace

FolderResult repack(const InputOptions& input, const std::string& changes, const OutputOptions& output,
                    Observer& observer) {
  Session session(input, observer, output.path);
  if (session.inputs().empty()) return {session.finish(0)};
  const Input& game = session.inputs().front();
  if (!game.contents) throw Error(game.path, "it is neither a game's folder nor an archive");
  const Input edits = session.tree().open(changes);
  std::error_code error;
  if (edits.file)
    throw UsageError(changes + " is a file; CHANGES is a folder that is laid out as `extract` lays out the input");
  if (fs::equivalent(to_path(changes), to_path(output.path), error))
    throw UsageError(changes + " is both the changes and the output; choose another folder for -o");

  const std::vector<ChangedFile> changed = find_changes(session, *edits.contents);
  if (observer.is_cancelled() || (changed.empty() && !session.failures().empty())) return {session.finish(0)};
  Sources sources = session.sources();
  sources.given.push_back(to_path(changes));
  OutputFolder folder(to_path(output.path), "repack", output.force, std::move(sources));
  std::vector<std::optional<ManifestItem>> items;
  {
    Repacker repacker(session, folder);
    // One at a time, since they all change one list.
    for (const ChangedFile& file : changed) {
      session.run(
          "Repacking", 1, [&](std::size_t) { return file.member->archive->name(); },
          [&](std::size_t) { items.emplace_back(repacker.write(file)); });
    }
    if (changed.empty()) session.warn(fmt::format("nothing in {} differs from {}", changes, game.path));
    if (changed.empty() && game.file) items.emplace_back(repacker.copy(*game.file));
    repacker.publish(items);
  }
  for (const std::string& id : folder.earlier_ids()) {
    if (std::ranges::none_of(items, [&](const auto& item) { return item->id == id; }) &&
        fs::exists(folder.root() / to_path(id), error))
      session.warn(fmt::format("{} is left from an earlier run, and is no part of this one",
                               path_text(folder.root() / to_path(id))));
  }
  return finish_writing(session, folder, std::move(items));
}

}  // namespace paddock
