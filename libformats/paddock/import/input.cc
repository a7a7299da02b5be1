#include "paddock/import/input.h"

#include <algorithm>

#include "paddock/base/error.h"
#include "paddock/import/foreign_files.h"
#include "paddock/io/encoding.h"

namespace paddock {
namespace {

/// Whether following the link at `link` would come back to it.
bool leads_in_a_circle(const fs::path& link) {
  std::error_code error;
  const fs::path target = fs::canonical(link, error);
  for (fs::path above = link.parent_path(); !above.empty(); above = above.parent_path()) {
    const fs::path real = fs::canonical(above, error);
    if (std::mismatch(target.begin(), target.end(), real.begin(), real.end()).first == target.end()) return true;
    if (above == above.parent_path()) break;
  }
  return false;
}

/// `path` as typed, with its last part taken off. Only the disk knows where ".." leads after a link.
fs::path parent_of(const fs::path& path) {
  const bool climbs = path.lexically_normal() != path && std::ranges::count(path, "..") > 0;
  const fs::path parent = ((climbs ? fs::weakly_canonical(path) : path) / "..").lexically_normal();
  return parent.has_filename() || !parent.has_relative_path() ? parent : parent.parent_path();
}

std::vector<std::string> folder_names(const fs::path& path) {
  std::vector<std::string> names;
  for (const fs::path& part : fs::absolute(path).lexically_normal().relative_path()) {
    if (!part.empty()) names.push_back(repair_utf8(path_text(part)));
  }
  return names;
}

std::string last_name(const fs::path& path) {
  const auto names = folder_names(path);
  return names.empty() ? "" : names.back();
}

class Lister {
 public:
  Lister(FileTree& tree, bool nested, const std::function<bool(const std::string&)>& may_hold_wanted)
      : tree_(tree), nested_(nested), may_hold_wanted_(may_hold_wanted) {}

  void walk(const Folder& folder) {
    for (const File& file : folder.files()) {
      const Folder* contents = nullptr;
      if (nested_ || folder.on_disk()) contents = look_inside(file);
      if (contents) {
        enter(*contents);
      } else {
        listed.push_back({path_, &file});
        listed.back().path.push_back(file.name());
      }
    }
    for (const Folder* child : folder.folders()) enter(*child);
  }

  std::vector<ListedFile> listed;

 private:
  void enter(const Folder& folder) {
    path_.push_back(folder.name());
    if (!may_hold_wanted_ || may_hold_wanted_(join(path_, "/") + "/")) walk(folder);
    path_.pop_back();
  }

  const Folder* look_inside(const File& file) {
    const Folder* contents = nullptr;
    tree_.problems().attempt([&] {
      const Format* format = tree_.registry().detect(file.name(), *file.open());
      if (!format || !format->open) return;
      contents = &tree_.open_archive(file, *format);
    });
    return contents;
  }

  FileTree& tree_;
  bool nested_;
  const std::function<bool(const std::string&)>& may_hold_wanted_;
  std::vector<std::string> path_;
};

}  // namespace

FileTree::FileTree(const Registry& registry, ReadOptions options, std::vector<fs::path> hidden)
    : registry_(registry), options_(std::move(options)), hidden_(std::move(hidden)) {
  // Copied options would share them with another tree.
  options_.user_textures = std::make_shared<UserTextures>();
}

Folder& FileTree::new_root(std::string name, const Folder* parent, const std::string& address) {
  const std::lock_guard lock(mutex_);
  Folder& root = roots_.emplace_back(std::move(name), parent);
  addresses_[&root] = address;
  if (const auto layer = layers_.find(address); layer != layers_.end()) root.add_all(layer->second, Layer::kHeight);
  return root;
}

FolderAddress FileTree::address_of(const Folder& folder) const {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> path;
  const Folder* above = &folder;
  for (; !addresses_.contains(above); above = above->parent()) {
    if (!above->parent()) throw Error(folder.name(), "it lies in no input that a mod can change");
    path.insert(path.begin(), above->name());
  }
  return {addresses_.at(above), std::move(path)};
}

/// A folder may be reached under another name, by a link.
bool FileTree::is_hidden(const fs::path& path, bool is_folder) const {
  return std::ranges::any_of(hidden_, [&](const fs::path& hidden) {
    std::error_code error;
    return (is_folder || path.filename() == hidden.filename()) && fs::equivalent(path, hidden, error);
  });
}

Folder* FileTree::surroundings(const fs::path& folder) {
  const fs::path absolute = fs::absolute(folder / "").lexically_normal();
  if (const auto known = surroundings_.find(absolute); known != surroundings_.end()) return known->second;
  const Folder* parent = absolute.has_relative_path() ? surroundings(parent_of(folder)) : nullptr;
  Folder& root = new_root(last_name(folder), parent, path_text(absolute));
  root.mark_on_disk();
  root.fill_later([this, folder](Folder& self) { fill_from_disk(self, folder); });
  return surroundings_[absolute] = &root;
}

void FileTree::fill_from_disk(Folder& folder, const fs::path& path) {
  std::vector<fs::directory_entry> entries;
  std::error_code error;
  for (fs::directory_iterator next(path, error); !error && next != fs::directory_iterator(); next.increment(error)) {
    entries.push_back(*next);
  }
  const bool is_input =
      std::ranges::any_of(input_folders_, [&](const fs::path& input) { return lies_within(path, input); });
  Problems& problems = is_input ? problems_ : problems_nearby_;
  if (error) problems.add(Error(repair_utf8(path_text(path)), "cannot list the folder: " + error.message()));
  std::ranges::sort(entries);

  const CodePage code_page = options_.fallback_code_page(kDiskCodePage);
  const auto files = std::make_shared<DiskFiles>(code_page, used_, stand_ins_);
  for (const fs::directory_entry& entry : entries) {
    const fs::path child = path == "." ? entry.path().filename() : entry.path();
    if (is_hidden(child, entry.is_directory(error))) continue;
    if (is_input && !is_utf8(path_text(child.filename()))) has_guessed_names_ = options_.encoding.empty();
    if (entry.is_regular_file(error)) {
      problems.attempt([&] { files->add(child, entry.file_size()); });
    } else if (entry.is_directory(error)) {
      if (entry.is_symlink(error) && leads_in_a_circle(fs::absolute(child))) continue;
      Folder& subfolder = folder.subfolder(decode_name(path_text(child.filename()), code_page));
      subfolder.mark_on_disk();
      if (entry.is_symlink(error) && !claim_linked_folder(child)) subfolder.mark_as_repeat();
      subfolder.fill_later([this, child](Folder& self) { fill_from_disk(self, child); });
    } else if (registry_.is_named_as_source(path_text(child.filename())) && !entry.exists(error)) {
      problems.add(Error(repair_utf8(path_text(child)), "it is a link to a file that is not there"));
    }
  }

  std::set<std::size_t> mounted;
  Problems unreported;
  const MountNotes notes{.now = problems,
                         .later = problems_,
                         .absent = is_input ? absent_archives_ : unreported,
                         .hidden = is_input ? skipped_ : unreported};
  for (const Game* game : registry_.games) {
    if (game->mount) mounted.merge(game->mount(folder, files, notes));
  }
  for (std::size_t i = 0; i < files->entries().size(); ++i) {
    if (!mounted.contains(i)) folder.add(files, i);
  }
}

/// Returns false if the folder that `link` leads to is in the tree already.
bool FileTree::claim_linked_folder(const fs::path& link) {
  std::error_code error;
  const fs::path target = fs::canonical(link, error);
  const std::lock_guard lock(links_mutex_);
  for (fs::path above = target; above.has_relative_path(); above = above.parent_path()) {
    if (real_folders_.contains(above)) return false;
  }
  real_folders_.insert(target);
  return true;
}

Input FileTree::open(const std::string& path) {
  const fs::path disk_path = to_path(path);
  std::error_code error;
  const fs::file_status status = fs::status(disk_path, error);
  Input input{.path = decode_name(path, options_.fallback_code_page(kDiskCodePage))};
  if (!is_utf8(path_text(disk_path.filename()))) has_guessed_names_ = options_.encoding.empty();
  if (error) throw Error(input.path, error.message());
  if (fs::is_directory(status)) {
    input_folders_.push_back(disk_path);
    real_folders_.insert(fs::canonical(disk_path, error));
    input.place = folder_names(disk_path);
    Folder* folder = surroundings(disk_path);
    folder->mark_as_input();
    input.contents = input.game_root = folder;
  } else if (fs::is_regular_file(status)) {
    open_file_input(input, disk_path);
  } else {
    throw Error(input.path, "neither a file nor a folder");
  }
  return input;
}

void FileTree::open_file_input(Input& input, const fs::path& path) {
  const auto files = std::make_shared<DiskFiles>(options_.fallback_code_page(kDiskCodePage), used_, stand_ins_);
  files->add(path, fs::file_size(path));
  const File& file = loose_files_.emplace_back(File{surroundings(parent_of(path)), files});
  const SourcePtr source = file.open();
  input.place = folder_names(parent_of(path));
  input.file = &file;
  input.format = registry_.detect(file.name(), *source);
  if (!input.format) throw Error(input.path, why_unread(*source));
  if (!input.format->open) return;

  for (const Game* game : registry_.games) {
    const auto place = game->place_archive ? game->place_archive(file.name(), *input.format) : std::nullopt;
    if (!place) continue;
    // The rest of the game lies beside the archive itself, not beside a link to it.
    Folder& root =
        new_root(std::string(stem_of(file.name())),
                 fs::is_symlink(path) ? surroundings(fs::canonical(path).parent_path()) : file.folder, file.label());
    Folder& contents = root.subfolder(*place);
    contents.add_all(input.format->open(source, file.name(), options_));
    input.game_root = &root;
    input.contents = &contents;
    return;
  }
  input.contents = input.game_root = &open_archive(file, *input.format);
}

void FileTree::skip(const File& file) { skip(file.label(), why_unread(*file.open())); }

void FileTree::skip(const std::string& label, std::string_view reason) { skipped_.add(Error(label, reason)); }

void FileTree::add_texture_folder(const std::string& path) {
  const Input input = open(path);
  if (!input.contents) throw Error(input.path, "--textures takes a folder or an archive");
  options_.user_textures->add(*input.contents);
}

const Folder& FileTree::open_archive(const File& file, const Format& format) {
  const std::lock_guard lock(mutex_);
  if (const auto known = opened_.find(&file); known != opened_.end()) return *known->second;
  nesting_.check(file);
  const ArchivePtr archive = format.open(file.open(), file.name(), options_);
  nesting_.add(file, *archive);
  Folder& root = new_root(std::string(stem_of(file.name())), file.folder, file.label());
  root.add_all(archive);
  root.mark_as_input();
  opened_[&file] = &root;
  return root;
}

std::vector<ListedFile> FileTree::list(const Input& input, bool nested,
                                       const std::function<bool(const std::string&)>& may_hold_wanted) {
  if (!input.contents) return {{{input.file->name()}, input.file}};
  Lister lister(*this, nested, may_hold_wanted);
  lister.walk(*input.contents);
  return std::move(lister.listed);
}

}  // namespace paddock
