#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "paddock/base/file_names.h"
#include "paddock/tree/archive.h"

namespace paddock {

class Folder;

/// A file on a disk or in an archive.
struct File {
  const Folder* folder = nullptr;
  ArchivePtr archive;
  std::size_t index = 0;
  int layer = 0;  ///< Hides files of its name in lower layers, as a patch does.

  const std::string& name() const { return archive->entries()[index].path.back(); }
  std::uint64_t size() const { return archive->entries()[index].size; }
  std::string label() const { return archive->label(index); }
  Bytes read() const { return archive->read(index); }
  SourcePtr open() const { return archive->open(index); }
  std::uint64_t fingerprint() const { return archive->fingerprint(index); }
};

/// A node of the file tree. It fills itself on first use, so a run opens only the archives that it looks into; from
/// then on it never changes. The const methods may be called from any thread.
class Folder {
 public:
  /// Adds to the folder that it is given, or below it. It must not throw, nor look into that folder.
  using Filler = std::function<void(Folder&)>;

  explicit Folder(std::string name, const Folder* parent = nullptr) : name_(std::move(name)), parent_(parent) {}

  const std::string& name() const { return name_; }
  /// May lead out of the input, to what lies around it. Null at the top.
  const Folder* parent() const { return parent_; }
  /// Whether it is a folder of the disk, not one inside an archive.
  bool on_disk() const { return on_disk_; }

  /// Whether the user has named it or a folder above it.
  bool lies_in_an_input() const { return is_input_ || (parent_ && parent_->lies_in_an_input()); }

  /// Sorted by name. Names may repeat.
  const std::vector<File>& files() const;
  /// Without the links to folders that have another place in the tree, so that a walk meets everything once.
  std::vector<const Folder*> folders() const;
  std::vector<const Folder*> folders_and_links() const;
  /// By its exact spelling, or else ignoring case. Of files with one name, the last added.
  const File* find_file(std::string_view name) const;
  const Folder* find_folder(std::string_view name) const;

  /// What `make` returns, made only once for each `key`: for what many scenes need of one folder or of a file in it.
  template <class Make>
  auto cached(const std::string& key, const Make& make) const {
    using Value = decltype(make());
    CacheSlot& slot = cache_slot(key);
    const std::lock_guard lock(slot.mutex);
    if (!slot.value) slot.value = std::make_shared<const Value>(make());
    return std::static_pointer_cast<const Value>(slot.value);
  }

  Folder& subfolder(const std::string& name);
  Folder& subfolder(std::span<const std::string> path);
  void add(const ArchivePtr& archive, std::size_t index, int layer = 0);
  /// Puts it in this folder, whatever its path in the archive.
  void add_here(const ArchivePtr& archive, std::size_t index, int layer);
  void add_all(const ArchivePtr& archive, int layer = 0);
  void fill_later(Filler filler) { fillers_.push_back(std::move(filler)); }
  void mark_on_disk() { on_disk_ = true; }
  void mark_as_input() { is_input_ = true; }
  void mark_as_repeat() { is_repeat_ = true; }

 private:
  struct CacheSlot {
    std::mutex mutex;
    std::shared_ptr<const void> value;
  };

  CacheSlot& cache_slot(const std::string& key) const;
  void fill() const;
  void finish();

  std::string name_;
  const Folder* parent_;
  bool on_disk_ = false;
  bool is_input_ = false;
  bool is_repeat_ = false;
  std::vector<Filler> fillers_;
  std::vector<File> files_;
  std::map<std::string, std::unique_ptr<Folder>, std::less<>> folders_;
  std::unordered_map<std::string, const File*> by_folded_name_;
  std::unordered_map<std::string, const Folder*> folders_by_folded_name_;
  mutable std::once_flag filled_;
  mutable std::mutex cache_mutex_;
  mutable std::map<std::string, CacheSlot> cache_;
};

/// `folder` and all below it, parents first, down to `depth` levels. A folder that links lead to comes once for each.
std::vector<const Folder*> folders_below(const Folder& folder, std::size_t depth);
/// To any depth, and each folder once.
std::vector<const Folder*> all_folders_below(const Folder& folder);

}  // namespace paddock
