#include "paddock/pipeline/loose_tree.h"

#include <algorithm>
#include "paddock/output/output_folder.h"

namespace paddock {
namespace {

struct LooseFile {
  EntryPlace place;
  std::function<Bytes()> read;
  EntryPath path;  ///< From the game's top folder down.
};

std::vector<LooseFile> list_loose_files(const EntryIndex& index, std::span<const ChangedEntry> changes) {
  std::vector<LooseFile> all;
  std::set<const File*> replaced;
  for (const ChangedEntry& change : changes) {
    all.push_back({change.place, change.edit.read});
    replaced.insert(change.place.original);
  }
  for (const ListedFile& entry : index.entries()) {
    if (!replaced.contains(entry.file))
      all.push_back({index.place_of(*entry.file), [file = entry.file] { return file->read(); }});
  }
  std::ranges::stable_sort(all, {}, [](const LooseFile& file) { return file.place.path; });

  // A folder that several archives fill must stay one folder, so one of them is enough to respell it.
  const auto member_of = [](const EntryPath& path) {
    return fold_case(path[0] + "/" + (path.size() > 2 ? path[1] : ""));
  };
  std::map<std::string, std::string> spellings;
  std::vector<LooseFile> files;
  for (LooseFile& file : all) {
    const auto top = index.top_folder_in(file.place.path);
    // An archive that is mounted by itself, under a name that is not known, is a part of the game all the same.
    if (!top && (!file.place.archive || file.place.path.size() <= file.place.inner.size())) continue;
    const std::size_t first = top ? top->first : file.place.path.size() - file.place.inner.size() - 1;
    file.path.assign(file.place.path.begin() + static_cast<std::ptrdiff_t>(first), file.place.path.end());
    if (top && file.place.archive && !top->second->keeps_spelling_when_loose(*file.place.archive))
      spellings.emplace(member_of(file.path), top->second->top_folder(file.path.front()).value());
    files.push_back(std::move(file));
  }
  for (LooseFile& file : files) {
    if (const auto spelling = spellings.find(member_of(file.path)); spelling != spellings.end())
      file.path.front() = spelling->second;
  }
  return files;
}

}  // namespace

FolderResult write_loose_tree(Session& session, const EntryIndex& index, std::span<const ChangedEntry> changes,
                              const OutputOptions& output) {
  const std::vector<LooseFile> files = list_loose_files(index, changes);
  if (std::ranges::none_of(files, [&](const LooseFile& file) { return index.top_folder_in(file.path).has_value(); }) ||
      session.inputs().front().file)
    throw UsageError("--loose needs the whole folder of a game that can read loose files, as KartRider can");
  OutputFolder folder(to_path(output.path), "repack", output.force, session.sources());
  std::vector<std::string> paths;
  paths.reserve(files.size());
  for (const LooseFile& file : files) paths.push_back(folder.namer().claim(file.path));
  std::vector<std::optional<ManifestItem>> items(files.size());
  session.run(
      "Writing", files.size(), [&](std::size_t i) { return paths[i]; },
      [&](std::size_t i) {
        OutputRecord record = folder.write(paths[i], files[i].read());
        if (const std::string wanted = join(files[i].path, "/"); wanted != paths[i]) record.renamed_from = wanted;
        items[i] = {
            .id = paths[i], .sources = {{.path = files[i].place.neighbour->label()}}, .outputs = {std::move(record)}};
      });
  const std::set<std::string> written(paths.begin(), paths.end());
  for (const std::string& id : folder.earlier_ids()) {
    std::error_code error;
    if (!written.contains(id) && fs::is_regular_file(folder.root() / to_path(id), error))
      session.warn(fmt::format("{} is left from an earlier run, and is no part of this one",
                               path_text(folder.root() / to_path(id))));
  }
  return finish_writing(session, folder, std::move(items));
}

}  // namespace paddock
