#include "paddock/tree/folder.h"

#include <algorithm>

#include "paddock/base/error.h"
#include "paddock/base/limits.h"
#include "paddock/base/text.h"

namespace paddock {

Entry Entry::at(std::string_view path, std::uint64_t size) { return {split(path, '/'), size}; }

std::string Archive::label(std::size_t index) const { return name_ + "/" + join(entries_[index].path, "/"); }

std::vector<EntryChange> additions_of(std::span<const NamedBytes> files) {
  std::vector<EntryChange> changes;
  changes.reserve(files.size());
  for (const NamedBytes& file : files)
    changes.push_back({std::nullopt, Entry::at(file.path, file.bytes.size()), [&file] { return file.bytes; }});
  return changes;
}

ArchiveSink ArchiveSink::into(Bytes& bytes) {
  return {[&bytes](ByteView part) { bytes.insert(bytes.end(), part.begin(), part.end()); },
          [&bytes](ByteView start) { std::ranges::copy(start, bytes.begin()); }};
}

void Archive::rewrite(std::span<const EntryChange> /*changes*/, const ArchiveSink& /*sink*/) const {
  Archive::check_is_writable();
}

void Archive::check_is_writable() const {
  throw Error(name_, "Paddock cannot write this kind of archive; it can write RHO, RHO5 and CFL3");
}

void Archive::add_entry(Entry entry) {
  for (const std::string& part : entry.path) name_bytes_ += sizeof(std::string) + part.size();
  if (entries_.size() >= limits::kArchiveEntries || name_bytes_ > limits::kDecodedBytes) {
    throw Error(name_, fmt::format("more than the limit of {} entries or {} MiB of names", limits::kArchiveEntries,
                                   limits::kDecodedBytes >> 20));
  }
  if (entry.path.size() > limits::kNesting) {
    throw Error(name_, fmt::format("folders are nested past the limit of {}", limits::kNesting));
  }
  entries_.push_back(std::move(entry));
}

void Folder::fill() const {
  // Filling is a cache of what the disk holds, so it does not count as a change.
  std::call_once(filled_, [this] { const_cast<Folder*>(this)->finish(); });
}

void Folder::finish() {
  while (!fillers_.empty()) {
    for (const Filler& filler : std::exchange(fillers_, {})) filler(*this);
  }
  // Of files with one name the last added counts, so it goes first and keeps its name when they are extracted.
  std::ranges::reverse(files_);
  std::ranges::stable_sort(
      files_, [](const File& a, const File& b) { return std::tie(a.name(), a.layer) < std::tie(b.name(), b.layer); });
  if (std::ranges::any_of(files_, [](const File& file) { return file.layer > 0; })) {
    std::unordered_map<std::string, int> top_layer;
    for (const File& file : files_) {
      int& top = top_layer[fold_case(file.name())];
      top = std::max(top, file.layer);
    }
    std::erase_if(files_, [&](const File& file) { return file.layer < top_layer[fold_case(file.name())]; });
  }
  for (const auto& [name, folder] : folders_) folders_by_folded_name_.emplace(fold_case(name), folder.get());
  for (const File& file : files_) by_folded_name_.emplace(fold_case(file.name()), &file);
}

const std::vector<File>& Folder::files() const {
  fill();
  return files_;
}

std::vector<const Folder*> Folder::folders() const {
  std::vector<const Folder*> result = folders_and_links();
  std::erase_if(result, [](const Folder* folder) { return folder->is_repeat_; });
  return result;
}

std::vector<const Folder*> Folder::folders_and_links() const {
  fill();
  std::vector<const Folder*> result;
  result.reserve(folders_.size());
  for (const auto& [name, folder] : folders_) result.push_back(folder.get());
  return result;
}

const File* Folder::find_file(std::string_view name) const {
  fill();
  const auto folded = by_folded_name_.find(fold_case(name));
  if (folded == by_folded_name_.end()) return nullptr;
  const auto exact =
      std::ranges::lower_bound(files_, name, {}, [](const File& file) { return std::string_view(file.name()); });
  return exact != files_.end() && exact->name() == name ? &*exact : folded->second;
}

const Folder* Folder::find_folder(std::string_view name) const {
  fill();
  if (const auto exact = folders_.find(name); exact != folders_.end()) return exact->second.get();
  const auto folded = folders_by_folded_name_.find(fold_case(name));
  return folded == folders_by_folded_name_.end() ? nullptr : folded->second;
}

Folder::CacheSlot& Folder::cache_slot(const std::string& key) const {
  const std::lock_guard lock(cache_mutex_);
  return cache_[key];
}

Folder& Folder::subfolder(const std::string& name) {
  auto& folder = folders_[name];
  if (!folder) folder = std::make_unique<Folder>(name, this);
  return *folder;
}

Folder& Folder::subfolder(std::span<const std::string> path) {
  Folder* folder = this;
  for (const std::string& name : path) folder = &folder->subfolder(name);
  return *folder;
}

void Folder::add(const ArchivePtr& archive, std::size_t index, int layer) {
  const auto& path = archive->entries()[index].path;
  subfolder(std::span(path).first(path.size() - 1)).add_here(archive, index, layer);
}

void Folder::add_here(const ArchivePtr& archive, std::size_t index, int layer) {
  files_.push_back({this, archive, index, layer});
}

void Folder::add_all(const ArchivePtr& archive, int layer) {
  for (std::size_t i = 0; i < archive->entries().size(); ++i) add(archive, i, layer);
}

std::vector<const Folder*> folders_below(const Folder& folder, std::size_t depth) {
  std::vector<const Folder*> found{&folder};
  std::size_t level_start = 0;
  for (std::size_t level = 0; level < depth && level_start < found.size(); ++level) {
    const std::size_t level_end = found.size();
    for (; level_start < level_end; ++level_start) {
      for (const Folder* child : found[level_start]->folders_and_links()) found.push_back(child);
    }
  }
  return found;
}

std::vector<const Folder*> all_folders_below(const Folder& folder) {
  std::vector<const Folder*> found{&folder};
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const Folder* child : found[next]->folders()) found.push_back(child);
  }
  return found;
}

}  // namespace paddock
