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

PlaceKey EntryPlace::key() const {
  if (!archive) return {original ? original->label() : fold_case(join(path, "/")), {}, !original};
  return {archive->name(), original ? std::to_string(original->index) : fold_case(join(inner, "/")), !original};
}

EntryIndex::EntryIndex(Session& session)
    : session_(session), registry_(session.tree().registry()), entries_(find_entries(session, {}, {})) {
  PathNamer namer;
  namer.claim(std::array{std::string(kManifestName)});
  for (const ListedFile& entry : entries_) {
    const std::string safe = namer.claim(entry.path), path = fold_case(safe);
    listings_[entry.file] = {&entry, split(safe, '/')};
    if (const auto top = top_folder_in(entry.path)) {
      top_folders_[fold_case(top->second->top_folder(entry.path[top->first]).value())].emplace(
          entry.path.begin(), entry.path.begin() + static_cast<std::ptrdiff_t>(top->first) + 1);
    }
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

const ListedFile* EntryIndex::entry_named(const EntryPath& path) const {
  const auto own = by_path_.find(fold_case(join(path, "/")));
  return own == by_path_.end() ? nullptr : own->second;
}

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
  for (auto [next, end] = by_stem_.equal_range(without_extension(folded)); next != end; ++next) {
    if (const Format* format = format_of(*next->second->file); format && format->apply_edits) return next->second;
  }
  return nullptr;
}

std::optional<std::pair<std::size_t, const Game*>> EntryIndex::top_folder_in(const EntryPath& path) const {
  for (std::size_t i = 0; i + 1 < path.size(); ++i) {
    for (const Game* game : registry_.games) {
      if (game->top_folder && game->top_folder(path[i])) return std::pair(i, game);
    }
  }
  return std::nullopt;
}

EntryPath EntryIndex::located(const EntryPath& path) const {
  const auto top = top_folder_in(path);
  const auto known =
      top ? top_folders_.find(fold_case(top->second->top_folder(path[top->first]).value())) : top_folders_.end();
  if (known == top_folders_.end()) return path;
  // How much of a path the input has, past the top folder; -1 if it lacks even that.
  const std::span rest = std::span(path).subspan(top->first + 1);
  const auto depth_in = [&](const EntryPath& whole) {
    if (entry_for(whole)) return std::ssize(rest);
    std::ptrdiff_t depth = std::ssize(rest) - 1;
    while (depth >= 0 &&
           !by_folder_.contains(fold_case(join(std::span(whole).first(whole.size() - rest.size() + depth), "/"))))
      --depth;
    return depth;
  };
  // Of several games in one input, none is chosen.
  const auto lies_with_first = [&](const EntryPath& folder) {
    return std::ranges::equal(std::span(folder).first(folder.size() - 1),
                              std::span(*known->second.begin()).first(known->second.begin()->size() - 1));
  };
  if (!std::ranges::all_of(known->second, lies_with_first)) return path;
  EntryPath best = path;
  for (EntryPath candidate : known->second) {
    candidate.insert(candidate.end(), rest.begin(), rest.end());
    if (depth_in(candidate) > depth_in(best)) best = std::move(candidate);
  }
  return best;
}

EntryPath EntryIndex::portable(const EntryPath& path) const {
  const auto top = top_folder_in(path);
  EntryPath shorter(path.begin() + static_cast<std::ptrdiff_t>(top ? top->first : 0), path.end());
  return same_ignoring_case(join(located(shorter), "/"), join(path, "/")) ? shorter : path;
}

EntryPlace EntryIndex::place_of(const File& file) const {
  const auto listing = listings_.find(&file);
  return {.path = listing == listings_.end() ? EntryPath() : listing->second.listed->path,
          .original = &file,
          .neighbour = &file,
          .in_tree = {file.folder, {file.name()}},
          .archive = is_loose(file) ? nullptr : file.archive,
          .inner = file.archive->entries()[file.index].path};
}

EntryPlace EntryIndex::place_beside(EntryPlace place, const std::string& name) {
  place.original = nullptr;
  for (EntryPath* path : {&place.path, &place.in_tree.below, &place.inner}) {
    if (!path->empty()) path->back() = name;
  }
  return place;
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
  // A scene finds the pictures of its own folder first.
  const auto is_a_scene = [&](const File& file) {
    return registry_.is_named_as_source(file.name()) && !is_named_as_image(file.name());
  };
  if (!is_named_as_image(picture.file->name()) || std::ranges::any_of(picture.file->folder->files(), is_a_scene))
    return {};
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

std::optional<EntryPlace> EntryIndex::place_for(const EntryPath& path) const {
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

  const File& near = *neighbour->file;
  const auto first = static_cast<std::ptrdiff_t>(shared);
  EntryPlace place{.path = {neighbour->path.begin(), neighbour->path.begin() + first},
                   .neighbour = &near,
                   .in_tree = {near.folder, {path.begin() + first, path.end()}}};
  const EntryPath& below = place.in_tree.below;
  place.path.insert(place.path.end(), below.begin(), below.end());
  for (std::size_t depth = neighbour->path.size() - 1; depth > shared; --depth)
    place.in_tree.nearest = place.in_tree.nearest->parent();
  if (is_loose(near)) {
    place.inner = {path.back()};
    return place;
  }
  const EntryPath& known = near.archive->entries()[near.index].path;
  // So many of the neighbour's folders lead to its archive.
  const std::size_t outer = neighbour->path.size() - known.size();
  if (shared < outer || (shared == outer && near.layer > 0)) return place;
  place.archive = near.archive;
  place.inner.assign(known.begin(), known.begin() + static_cast<std::ptrdiff_t>(shared - outer));
  place.inner.insert(place.inner.end(), below.begin(), below.end());
  return place;
}

}  // namespace paddock
