#include "paddock/pipeline/repack.h"

#include <algorithm>

#include "paddock/output/output_folder.h"
#include "paddock/pipeline/archive_lists.h"
#include "paddock/pipeline/loose_tree.h"
#include "paddock/pipeline/mods.h"
#include "paddock/pipeline/shortfall.h"

namespace paddock {
namespace {

/// In the manifest, the kind of a source that names an entry which the run has changed.
constexpr const char* kChangedEntry = "change";

std::vector<ChangedFile> group_by_file(std::span<const ChangedEntry> entries) {
  std::map<std::string, ChangedFile> by_name;
  for (const auto& [mod, place, edit] : entries) {
    by_name.try_emplace(place.key().file, ChangedFile{place})
        .first->second.changes.push_back({place.original ? std::optional(place.original->index) : std::nullopt,
                                          {place.inner, edit.size},
                                          edit.read});
  }
  std::vector<ChangedFile> files;
  for (auto& [name, file] : by_name) {
    std::ranges::sort(file.changes, {}, [](const EntryChange& change) { return change.entry.path; });
    files.push_back(std::move(file));
  }
  return files;
}

/// Writes under temporary names, so that nothing appears until all of it has been proved.
class Repacker {
 public:
  Repacker(Session& session, OutputFolder& folder)
      : session_(session), folder_(folder), group_(folder), lists_(session.tree().registry()) {}

  void write_all(std::vector<ChangedFile> files, const EntryIndex& index) {
    std::erase_if(files, [&](const ChangedFile& file) { return lists_.start_from(file, index); });
    // One at a time, since they all change one list.
    for (const ChangedFile& file : files) {
      session_.run(
          "Repacking", 1, [&](std::size_t) { return file.place.neighbour->label(); },
          [&](std::size_t) { items.emplace_back(file.place.archive ? write_archive(file) : write_loose(file)); });
    }
  }

  void copy(const File& archive) {
    const SourcePtr source = archive.open();
    const OutputRecord record = group_.add(
        path_for(archive.name()),
        [&](WholeFile& file) { source->stream(0, source->size(), std::bind_front(&WholeFile::write, &file)); },
        [&](const SourcePtr& written) {
          if (fast_hash(*written) != archive.fingerprint())
            throw Error(written->name(), "it does not read back as it was written");
        });
    items.emplace_back(item_for(record, archive.label(), "no change"));
  }

  /// All in the folder will be copied into the game, so a list also describes what an earlier run has left there.
  void write_lists() {
    const std::vector<std::string> left = earlier_files();
    for (const auto& [list, unused] : std::map(lists_.lists())) {
      for (const std::string& name : left) {
        const SourcePtr source = disk_source(folder_.root() / to_path(name), name);
        if (const ArchivePtr archive = open_archive(source, name)) lists_.update(*list, name, *archive, source->size());
      }
    }
    for (const auto& [list, bytes] : lists_.lists()) {
      const OutputRecord record = group_.add(path_for(list->name()), bytes);
      stand_ins.replaced[list->label()] = group_.place_of(record.path);
      items.emplace_back(item_for(record, list->label(), "the game's list of archives"));
    }
  }

  /// Those of an earlier run that this one does not write again.
  std::vector<std::string> earlier_files() const {
    std::vector<std::string> ids = folder_.earlier_ids();
    std::erase_if(ids, [&](const std::string& id) {
      std::error_code error;
      return std::ranges::any_of(items, [&](const auto& item) { return item->id == id; }) ||
             !fs::is_regular_file(folder_.root() / to_path(id), error);
    });
    return ids;
  }

  /// An archive is made from the game's own each time, so it does not gather the changes of several runs.
  void warn_of_earlier_changes() const {
    for (const std::optional<ManifestItem>& item : items) {
      const ManifestItem* earlier = folder_.earlier(item->id);
      // Where the input is the modded game, it has them already.
      if (!earlier || earlier->sources.empty() || earlier->sources.front().path != item->sources.front().path) continue;
      std::set<std::string> gone;
      for (const SourceRecord& source : earlier->sources) gone.insert(source.name);
      for (const SourceRecord& source : item->sources) gone.erase(source.name);
      if (!gone.empty())
        session_.warn(
            fmt::format("{} no longer has an earlier run's changes to {}; keep all your changes in one folder",
                        item->id, join(std::vector(gone.begin(), gone.end()), ", ")));
    }
  }

  /// Those that have been written into archives, or as loose files.
  std::vector<ChangedEntry> written(std::vector<ChangedEntry> entries, bool in_archives) const {
    std::erase_if(entries, [&](const ChangedEntry& entry) {
      return !written_.contains(entry.place.key().file) || (entry.place.archive != nullptr) != in_archives;
    });
    return entries;
  }

  OutputFolder::Group& group() { return group_; }

  std::vector<std::optional<ManifestItem>> items;
  StandIns stand_ins;

 private:
  static ManifestItem item_for(const OutputRecord& record, const std::string& source, std::string summary) {
    return {.id = record.path, .sources = {{.path = source}}, .outputs = {record}, .summary = std::move(summary)};
  }

  /// Null if it is none.
  ArchivePtr open_archive(const SourcePtr& source, const std::string& name) const {
    const Format* format = session_.tree().registry().detect(name, *source);
    return format && format->open ? format->open(source, name, session_.tree().options()) : nullptr;
  }

  ManifestItem write_archive(const ChangedFile& changed) {
    const Archive& archive = *changed.place.archive;
    const bool is_new = changed.place.is_in_new_archive;
    const std::string name = file_name_of(archive);
    // A damaged archive would come out with checksums that vouch for the damage.
    archive.verify();
    ArchiveLists lists = lists_;
    const OutputRecord record = group_.add(
        path_for(archive, name),
        [&](WholeFile& file) {
          archive.rewrite(changed.changes, {std::bind_front(&WholeFile::write, &file),
                                            std::bind_front(&WholeFile::overwrite_start, &file)});
        },
        [&](const SourcePtr& written) {
          const ArchivePtr reopened = open_archive(written, name);
          if (!reopened || reopened->is_renamed()) throw Error(written->name(), "it does not read back as an archive");
          verify_rewritten(archive, changed.changes, *reopened);
          lists.update(*changed.place.neighbour, name, *reopened, written->size(), is_new);
        });
    lists_ = std::move(lists);
    written_.insert(archive.name());
    if (is_new) {
      stand_ins.added.emplace(changed.place.neighbour->archive->name(), std::pair(name, group_.place_of(record.path)));
    } else {
      stand_ins.replaced[archive.name()] = group_.place_of(record.path);
    }
    const auto added = std::ranges::count_if(changed.changes, [](const EntryChange& change) { return !change.index; });
    ManifestItem item =
        item_for(record, archive.name(),
                 fmt::format("{} changed, {} added{}", count_of(changed.changes.size() - added, "entry", "entries"),
                             added, archive.is_renamed() ? "; with the key of its new name" : ""));
    if (is_new) item.summary = "a new archive of " + count_of(added, "entry", "entries");
    for (const EntryChange& change : changed.changes)
      item.sources.push_back({kChangedEntry, join(change.entry.path, "/")});
    return item;
  }

  ManifestItem write_loose(const ChangedFile& changed) {
    const EntryPlace& place = changed.place;
    const OutputRecord record =
        group_.add(place.path.size() == 1 ? path_for(place.path[0]) : folder_.namer().claim(place.path),
                   changed.changes.front().read());
    written_.insert(place.key().file);
    return item_for(record, place.neighbour->label(), place.original ? "a file outside the archives" : "a new file");
  }

  /// Keys come from an archive's name, so a second of one name gets a folder and not a number.
  std::string path_for(const std::string& name) {
    std::vector<std::string> path{name};
    for (int number = 2; folder_.namer().is_taken(join(path, "/")); ++number) path = {std::to_string(number), name};
    return folder_.namer().claim(path);
  }

  std::string path_for(const Archive& archive, const std::string& name) {
    const fs::path place = to_path(archive.name()), input = to_path(session_.inputs().front().path);
    const auto is_its_format = [&](const Format* format) {
      return format->lies_in_folders && has_extension_among(name, format->own_extensions);
    };
    if (std::ranges::none_of(session_.tree().registry().formats, is_its_format) || !fs::is_directory(input))
      return path_for(name);
    std::vector<std::string> path;
    for (const fs::path& part : place.lexically_relative(input)) path.push_back(path_text(part));
    return folder_.namer().claim(path);
  }

  Session& session_;
  OutputFolder& folder_;
  OutputFolder::Group group_;
  ArchiveLists lists_;
  std::set<std::string> written_;
};

}  // namespace

RepackResult repack(const InputOptions& input, const OutputOptions& output, const RepackOptions& options,
                    Observer& observer) {
  std::vector<std::string> mods;
  Session session(without_mods(input, options.changes, mods), observer, output.path);
  if (session.inputs().empty()) return {{session.finish(0)}};
  const Input& game = session.inputs().front();
  const EntryIndex index(session);
  Changes changes = gather_changes(session, index, mods);
  const bool changes_nothing = changes.entries.empty();
  if (observer.is_cancelled()) return {{session.finish(0)}};
  if (options.loose) {
    const bool is_proved = prove(session, {.layers = layers_of(session.tree(), changes.entries)}, changes);
    if (!report_losses(session, changes.losses, options.allow_losses) || !is_proved)
      return {{session.finish(0)}, changes.losses};
    return {write_loose_tree(session, index, changes.entries, output), changes.losses};
  }
  std::vector<ChangedFile> files = group_by_file(changes.entries);
  if (changes_nothing && game.file && !index.entries().empty() && index.entries().front().file->archive->is_renamed())
    files.push_back({index.place_of(*index.entries().front().file)});

  OutputFolder folder(to_path(output.path), "repack", output.force, session.sources());
  std::vector<Error>& losses = changes.losses;
  std::optional<std::vector<std::optional<ManifestItem>>> published;
  {
    Repacker repacker(session, folder);
    repacker.write_all(std::move(files), index);
    repacker.write_lists();
    const bool is_proved =
        prove(session,
              {repacker.stand_ins, layers_of(session.tree(), repacker.written(changes.entries, /*in_archives=*/false))},
              changes, repacker.written(changes.entries, /*in_archives=*/true));
    bool may_publish = report_losses(session, losses, options.allow_losses) && is_proved && !observer.is_cancelled();

    const std::vector<Error> failures = session.failures();
    if (may_publish && !output.force && repacker.group().replaces_a_file() &&
        folder.has_new_failures(messages_of(failures))) {
      session.fail(kept_earlier_result(output.path));
      may_publish = false;
    }
    if (may_publish && (failures.empty() || !repacker.items.empty())) {
      if (losses.empty() && (changes_nothing || repacker.items.empty()))
        session.warn(fmt::format("nothing in {} differs from {}{}", options.changes, game.path,
                                 changes.untouched > 0 ? ", of the files that have been touched since `extract`" : ""));
      if (repacker.items.empty() && game.file) repacker.copy(*game.file);
      repacker.group().publish();
      repacker.warn_of_earlier_changes();
      for (const std::string& id : repacker.earlier_files())
        session.warn(fmt::format("{} is left from an earlier run, and is no part of this one",
                                 path_text(folder.root() / to_path(id))));
      published = std::move(repacker.items);
    }
  }
  if (published) return {finish_writing(session, folder, std::move(*published)), std::move(losses)};
  folder.abandon();
  return {{session.finish(0)}, std::move(losses)};
}

}  // namespace paddock
