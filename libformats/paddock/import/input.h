#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include <atomic>
#include "paddock/import/disk_files.h"
#include "paddock/import/nesting.h"
#include "paddock/import/registry.h"
#include "paddock/io/disk.h"
#include "paddock/tree/layer.h"
#include "paddock/tree/problems.h"

namespace paddock {

/// One of the paths that the user gave.
struct Input {
  std::string path;
  std::vector<std::string> place;     ///< The disk's folders down to the input, or to the folder that holds it.
  const Folder* contents = nullptr;   ///< A folder's or an archive's. Null for a loose file.
  const Folder* game_root = nullptr;  ///< `contents`, or above it where an archive has its place in a game's tree.
  const File* file = nullptr;         ///< Null for a folder.
  const Format* format = nullptr;     ///< Of `file`.
};

/// A file, with its path within its input.
struct ListedFile {
  std::vector<std::string> path;
  const File* file = nullptr;
};

/// Owns the file tree of a run: the inputs, what lies around them, and the archives that have been opened in them.
/// What cannot be opened on the way is noted in problems(), and skipped.
class FileTree {
 public:
  /// `hidden` has the folders and files that are passed over in an input: the run's own output, and its mods.
  explicit FileTree(const Registry& registry, ReadOptions options = {}, std::vector<fs::path> hidden = {});

  /// Before anything is opened.
  void use_stand_ins(StandIns stand_ins) { stand_ins_ = std::move(stand_ins); }

  /// The same. Their addresses are those of another tree, of the same inputs.
  void use_layers(Layers layers) { layers_ = std::move(layers); }
  FolderAddress address_of(const Folder& folder) const;

  /// Throws Error if the path is missing, unreadable, damaged, or in no known format.
  Input open(const std::string& path);
  void add_texture_folder(const std::string& path);

  /// The entries of `file`, an archive in `format`, as a folder named after it. Throws Error.
  const Folder& open_archive(const File& file, const Format& format);

  /// Every file of an input, in order. An archive on the disk gives way to its entries; one inside another archive
  /// does so only if `nested`. A folder is entered only if `may_hold_wanted` accepts its path.
  std::vector<ListedFile> list(const Input& input, bool nested,
                               const std::function<bool(const std::string&)>& may_hold_wanted = {});

  /// Notes a file that is named like a scene or an archive, but is none.
  void skip(const File& file);
  void skip(const std::string& label, std::string_view reason);

  /// Whether this run has opened the file at `path`, or found it for a scene.
  bool has_used(const fs::path& path) const { return used_.contains(path); }

  const Registry& registry() const { return registry_; }
  const ReadOptions& options() const { return options_; }
  const Problems& skipped() const { return skipped_; }
  /// The archives that a game in an input folder lists, and that are not there.
  const Problems& absent_archives() const { return absent_archives_; }
  /// Whether a name in an input is not UTF-8, and nobody has said what it is.
  bool has_guessed_names() const { return has_guessed_names_; }
  Problems& problems() { return problems_; }
  /// Trouble with files that lie around the inputs, and that no scene has asked for.
  const Problems& problems_nearby() const { return problems_nearby_; }

 private:
  Folder& new_root(std::string name, const Folder* parent, const std::string& address);
  bool is_hidden(const fs::path& path, bool is_folder) const;
  Folder* surroundings(const fs::path& folder);
  void fill_from_disk(Folder& folder, const fs::path& path);
  bool claim_linked_folder(const fs::path& link);
  void open_file_input(Input& input, const fs::path& path);

  const Registry& registry_;
  ReadOptions options_;
  std::vector<fs::path> hidden_;
  StandIns stand_ins_;
  Layers layers_;
  Problems problems_;
  Problems problems_nearby_;
  Problems skipped_;
  Problems absent_archives_;
  std::atomic<bool> has_guessed_names_ = false;
  std::vector<fs::path> input_folders_;
  mutable UsedFiles used_;
  std::mutex links_mutex_;
  std::set<fs::path> real_folders_;  ///< The inputs, and where links have led.
  mutable std::recursive_mutex mutex_;
  std::deque<Folder> roots_;
  std::map<const Folder*, std::string> addresses_;  ///< Of the roots.
  std::deque<File> loose_files_;
  std::map<fs::path, Folder*> surroundings_;
  std::map<const File*, const Folder*> opened_;
  Nesting nesting_;
};

}  // namespace paddock
