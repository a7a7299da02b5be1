#include "paddock/pipeline/make_mod.h"

#include <algorithm>

#include "paddock/formats/pdkmod/pdkmod.h"
#include "paddock/images/codecs.h"
#include "paddock/output/output_file.h"
#include "paddock/output/safe_names.h"
#include "paddock/pipeline/mods.h"
#include "paddock/pipeline/shared_mod.h"

namespace paddock {
namespace {

constexpr FileKind kModKind{"a mod", [](const Source& file) {
                              return pdkmod::kFormat.detect({"", file.head(), file});
                            }};

/// An entry may be a copy of another of the game's, changed or not, and must then not go in whole.
class BaseFinder {
 public:
  explicit BaseFinder(const EntryIndex& index) {
    for (const ListedFile& entry : index.entries()) {
      by_stem_.emplace(fold_case(stem_of(entry.file->name())), entry.file);
      by_size_.emplace(entry.file->size(), entry.file);
    }
  }

  /// A file with its very bytes, or else the one that it is known to be made from; or null. Any thread may call it.
  const File* origin_of(const ChangedEntry& entry) const {
    const File* same = copy_of(entry.edit);
    const File* origin = same ? same : entry.edit.made_from;
    return origin == entry.place.original ? nullptr : origin;
  }

  /// Those of the nearest sizes.
  std::vector<const File*> namesakes_of(const ChangedEntry& entry) const {
    constexpr std::size_t kMostNamesakes = 6;
    std::vector<const File*> files;
    for (auto [next, end] = by_stem_.equal_range(fold_case(stem_of(entry.place.in_tree.below.back()))); next != end;
         ++next)
      files.push_back(next->second);
    const auto gap_to = [&](const File* file) {
      return std::max(file->size(), entry.edit.size) - std::min(file->size(), entry.edit.size);
    };
    std::ranges::stable_sort(files, {}, gap_to);
    files.resize(std::min(files.size(), kMostNamesakes));
    std::erase(files, entry.place.original);
    return files;
  }

 private:
  /// The files of one size are hashed once, when one of that size is first asked for.
  const File* copy_of(const EntryEdit& edit) const {
    const std::lock_guard lock(mutex_);
    const auto [hashes, is_new] = by_size_and_hash_.try_emplace(edit.size);
    for (auto [next, end] = by_size_.equal_range(edit.size); is_new && next != end; ++next)
      Problems().attempt(
          [file = next->second, &known = hashes->second] { known.emplace(fast_hash(file->read()), file); });
    const auto found = hashes->second.find(edit.hash);
    return found == hashes->second.end() ? nullptr : found->second;
  }

  mutable std::mutex mutex_;
  mutable std::map<std::uint64_t, std::map<std::uint64_t, const File*>> by_size_and_hash_;
  std::multimap<std::string, const File*> by_stem_;
  std::multimap<std::uint64_t, const File*> by_size_;
};

std::string path_in_mod(const EntryIndex& index, const EntryPlace& place) {
  if (place.path.empty())
    throw Error(place.neighbour->label(), "it changes too, and lies outside the input; give the game's whole folder");
  EntryPath path = place.original ? index.safe_path_of(*place.original) : place.path;
  for (std::string& name : path) name = safe_name(name);
  return join(index.portable(path), "/");
}

pdkmod::Change change_for(const EntryIndex& index, const BaseFinder& finder, const ShareableFiles& shareable,
                          const ChangedEntry& entry) {
  pdkmod::Change change{.path = path_in_mod(index, entry.place), .bytes = entry.edit.read()};
  shareable.check(entry.mod + "/" + change.path, change.bytes);
  if (entry.edit.picture) change.picture = entry.edit.picture();
  if (entry.place.original) change.replaced = entry.place.original->read();
  const auto read = [&](const File& file) {
    return pdkmod::GameFile{path_in_mod(index, index.place_of(file)), file.read()};
  };
  if (const File* origin = finder.origin_of(entry)) {
    change.origin = read(*origin);
    return change;
  }
  for (const File* file : finder.namesakes_of(entry))
    Problems().attempt([&] { change.sources.push_back(read(*file)); });
  return change;
}

/// Throws Error unless applying the mod gives these entries. A PNG may have the same texels in other bytes.
void verify_mod(const EntryIndex& index, const SourcePtr& mod, std::span<const ChangedEntry> entries) {
  const std::shared_ptr<const Folder> unpacked = unpack_mod(index, mod).files;
  for (const ChangedEntry& entry : entries) {
    const EntryPath path = split(path_in_mod(index, entry.place), '/');
    const Folder* folder = unpacked.get();
    for (std::size_t i = 0; folder && i + 1 < path.size(); ++i) folder = folder->find_folder(path[i]);
    const File* file = folder ? folder->find_file(path.back()) : nullptr;
    const Bytes found = file ? file->read() : Bytes();
    if (fast_hash(found) == entry.edit.hash) continue;
    if (!is_png(found) || decode_png(found, file->label()) != decode_png(entry.edit.read(), file->label()))
      throw Error(mod->name(), fmt::format("{} does not read back as it was written", join(path, "/")));
  }
}

}  // namespace

ModResult make_mod(const InputOptions& input, const OutputOptions& output, const ModOptions& options,
                   Observer& observer) {
  const fs::path path = to_path(output.path);
  if (!path.has_filename() || fs::is_directory(path))
    throw UsageError(output.path + " is a folder; -o takes the name of the mod, such as harbour.pdkmod");
  std::vector<std::string> mods;
  Session session(without_mods(input, options.changes, mods), observer, kModKind.describes(path) ? output.path : "");
  if (session.inputs().empty()) return {{session.finish(0)}};
  const EntryIndex index(session);
  // A damaged archive that the mod has nothing to do with does not stop it.
  const std::size_t games_failures = session.failures().size();
  Changes changes = gather_changes(session, index, mods);
  prove(session, {.layers = layers_of(session.tree(), changes.entries)}, changes);
  ModResult result{.title = options.title.empty() ? std::string(stem_of(path_text(path.filename()))) : options.title,
                   .losses = changes.losses};
  const auto finish = [&](std::size_t done) {
    static_cast<RunResult&>(result) = session.finish(done);
    return result;
  };
  if (!report_losses(session, changes.losses, options.allow_losses)) return finish(0);

  std::ranges::sort(changes.entries, {}, [](const ChangedEntry& entry) { return entry.place.path; });
  const BaseFinder bases(index);
  const ShareableFiles shareable(index);
  std::vector<pdkmod::StoredChange> stored(changes.entries.size());
  session.run(
      "Finding differences", stored.size(), [&](std::size_t i) { return join(changes.entries[i].place.path, "/"); },
      [&](std::size_t i) { stored[i] = pdkmod::store(change_for(index, bases, shareable, changes.entries[i])); });
  if (observer.is_cancelled()) return finish(0);
  if (session.failures().size() > games_failures) {
    session.fail(Error("no mod is written, as it would lack what has failed"));
    return finish(0);
  }
  if (stored.empty())
    throw Error(fmt::format("nothing in {} differs from {}, so there is no mod to write", options.changes,
                            input.paths.front()));

  const Bytes bytes = pdkmod::write(result.title, stored);
  verify_mod(index, memory_source(output.path, bytes), changes.entries);
  OutputFile file(path, kModKind, output.force, session.sources());
  file.write(bytes);
  file.commit();
  result.bytes = bytes.size();
  for (const pdkmod::StoredChange& change : stored)
    result.items.push_back({change.record.path, change.record.replaces.empty(), change.bytes.size()});
  return finish(stored.size());
}

}  // namespace paddock
