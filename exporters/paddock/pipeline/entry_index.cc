#include "paddock/pipeline/entry_index.h"

#include <algorithm>

#include "paddock/images/image_file.h"
#include "paddock/output/safe_names.h"
#include "paddock/pipeline/entries.h"

namespace paddock {
namespace {

std::string without_extension(const std::string& path) {
  const std::size_t name = path.rfind('/') + 1;
  return path.substr(0, name + stem_of(std::string_view(path).substr(name)).size());
}

/// A file manager or a browser adds " - Copy", " copy 2", " (1)" or "_copy" to a name. `stem` is folded.
std::string without_copy_ending(std::string stem) {
  static const std::array kEndings{Glob(" - ?*"),    Glob(" copy"),    Glob(" copy [0-9]*"),    Glob(" (*)"),
                                   Glob("([0-9]*)"), Glob("[_-]copy"), Glob(".[0-9][0-9][0-9]")};
  for (std::size_t start = stem.rfind('/') + 2; start < stem.size(); ++start) {
    const std::string_view ending = std::string_view(stem).substr(start);
    if (std::ranges::any_of(kEndings, [&](const Glob& glob) { return glob.matches_folded(ending); }))
      stem.resize(start);
  }
  return stem;
}

}  // namespace

EntryIndex::EntryIndex(Session& session)
    : session_(session), registry_(session.tree().registry()), entries_(find_entries(session, {}, {})) {
  PathNamer namer;
  namer.claim(std::array{std::string(kManifestName)});
  for (const ListedFile& entry : entries_) {
    const std::string path = fold_case(namer.claim(entry.path));
    by_path_.emplace(path, &entry);
    if (is_named_as_image(entry.file->name()))
      pictures_by_stem_.emplace(fold_case(stem_of(entry.file->name())), &entry);
    if (!extension_of(entry.file->name()).empty()) by_stem_.emplace(without_extension(path), &entry);
    for (std::size_t slash = path.rfind('/'); slash != std::string::npos && slash > 0;
         slash = path.rfind('/', slash - 1)) {
      // Where a folder has both, a new file belongs with the archives.
      const ListedFile*& neighbour = by_folder_[path.substr(0, slash)];
      if (!neighbour || (is_loose(*neighbour->file) && !is_loose(*entry.file))) neighbour = &entry;
    }
  }
}

const Format* EntryIndex::format_of(const File& file) const { return registry_.detect(file.name(), *file.open()); }

const ListedFile* EntryIndex::entry_for(const EntryPath& path) const { return entry_for(fold_case(join(path, "/"))); }

const ListedFile* EntryIndex::entry_for(std::string folded) const {
  if (const auto own = by_path_.find(folded); own != by_path_.end()) return own->second;
  if (!has_extension_among(folded, "png xml wav")) return nullptr;
  const std::string extension = extension_of(folded);
  folded = without_extension(folded);
  folded.erase(folded.find_last_not_of('~') + 1);
  std::vector<const ListedFile*> candidates;
  if (const auto whole = by_path_.find(folded); whole != by_path_.end()) candidates.push_back(whole->second);
  for (auto [next, end] = by_stem_.equal_range(folded); next != end; ++next) candidates.push_back(next->second);
  for (const ListedFile* candidate : candidates) {
    // No PNG is ever converted, so "road.png.png" is a near miss.
    if (has_extension_among(candidate->file->name(), "png")) continue;
    const Format* format = format_of(*candidate->file);
    if (format && format->convert && extension == (format->picture ? "png" : format->is_audio ? "wav" : "xml"))
      return candidate;
  }
  return nullptr;
}

const ListedFile* EntryIndex::scene_for(const EntryPath& path) const {
  const std::string folded = fold_case(join(path, "/"));
  if (!has_extension_among(path.back(), "glb gltf") || by_path_.contains(folded)) return nullptr;
  for (auto [next, end] = by_stem_.equal_range(without_extension(folded)); next != end; ++next) {
    if (const Format* format = format_of(*next->second->file); format && format->apply_edits) return next->second;
  }
  throw Error(join(path, "/"),
              "the input has no .1s at that path for it to take the place of; save it under the path that `paddock ls` "
              "gives the scene's .1s, with .glb for .1s; `ls --scenes` names that file, which another track may lend");
}

const ListedFile* EntryIndex::listing_of(const File& file) const {
  const auto found = std::ranges::find(entries_, &file, &ListedFile::file);
  return found == entries_.end() ? nullptr : &*found;
}

const ListedFile* EntryIndex::near_miss_of(const EntryPath& path) const {
  const std::string folded = fold_case(join(path, "/"));
  const std::string stem = without_extension(folded), extension = folded.substr(stem.size());
  // Windows hides extensions, so one is easily given twice, or ".txt" added.
  if (const ListedFile* entry = stem == without_extension(stem) ? nullptr : entry_for(stem)) return entry;
  if (const ListedFile* entry = entry_for(without_copy_ending(stem) + extension)) return entry;
  // The changes are laid out for the whole game, and the input is one of its archives.
  for (std::size_t first = 1; first < path.size() && !by_folder_.contains(fold_case(path.front())); ++first) {
    if (const ListedFile* entry = entry_for(fold_case(join(std::span(path).subspan(first), "/")))) return entry;
  }
  return nullptr;
}

const ListedFile* EntryIndex::look_alike_of(const EntryPath& path) const {
  const std::string stem = without_extension(fold_case(join(path, "/")));
  if (const auto namesake = by_stem_.find(stem); namesake != by_stem_.end()) return namesake->second;
  const std::string folder = stem.substr(0, stem.rfind('/') + 1), name = stem.substr(folder.size());
  // Two slips make one short name of any other.
  const std::size_t most_slips = name.size() < 4 ? 0 : name.size() < 6 ? 1 : 2;
  // "road_new" and "copy of road" hold the name of "road".
  constexpr std::size_t kShortestPart = 4;
  for (std::size_t size = name.size() - 1; size >= kShortestPart && size < name.size(); --size) {
    for (const std::string& part : {name.substr(0, size), name.substr(name.size() - size)}) {
      if (const auto found = by_stem_.find(folder + part); found != by_stem_.end()) return found->second;
    }
  }
  const std::string start = folder + name.substr(0, 1);
  for (auto next = by_stem_.lower_bound(start); next != by_stem_.end() && next->first.starts_with(start); ++next) {
    const std::string_view other = std::string_view(next->first).substr(folder.size());
    if (other.find('/') == std::string_view::npos && spelling_distance(name, other) <= most_slips) return next->second;
  }
  return nullptr;
}

std::vector<std::string> EntryIndex::namesakes_of(const ListedFile& picture) const {
  // A name that many folders have, such as "0.png", is each folder's own.
  constexpr std::size_t kMostNamesakes = 4;
  std::vector<std::string> paths;
  if (!is_named_as_image(picture.file->name())) return paths;
  for (auto [next, end] = pictures_by_stem_.equal_range(fold_case(stem_of(picture.file->name()))); next != end;
       ++next) {
    if (next->second->file->folder != picture.file->folder) paths.push_back(join(next->second->path, "/"));
    if (paths.size() > kMostNamesakes) return {};
  }
  return paths;
}

std::optional<EntryIndex::Place> EntryIndex::place_for(const EntryPath& path) const {
  const ListedFile* neighbour = nullptr;
  std::size_t shared = path.size() - 1;
  for (; shared > 0; --shared) {
    const auto found = by_folder_.find(fold_case(join(std::span(path).first(shared), "/")));
    if (found == by_folder_.end()) continue;
    neighbour = found->second;
    break;
  }
  const bool is_one_archive = session_.inputs().front().file != nullptr && !entries_.empty();
  if (!neighbour && is_one_archive) neighbour = &entries_.front();
  if (!neighbour) return std::nullopt;

  const EntryPath& known =
      is_loose(*neighbour->file) ? neighbour->path : neighbour->file->archive->entries()[neighbour->file->index].path;
  // So many of the neighbour's folders lead to its archive.
  const std::size_t outer = neighbour->path.size() - known.size();
  if (shared < outer || (shared == outer && neighbour->file->layer > 0)) return std::nullopt;
  Place place{neighbour->file, EntryPath(known.begin(), known.begin() + static_cast<std::ptrdiff_t>(shared - outer))};
  place.path.insert(place.path.end(), path.begin() + static_cast<std::ptrdiff_t>(shared), path.end());
  return place;
}

}  // namespace paddock
