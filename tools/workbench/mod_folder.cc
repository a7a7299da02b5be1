#include "workbench/mod_folder.h"

#include <algorithm>

#include <fmt/core.h>
#include "paddock/base/error.h"
#include "paddock/base/limits.h"
#include "paddock/base/text.h"
#include "paddock/io/hash.h"
#include "paddock/output/safe_names.h"
#include "paddock/output/whole_file.h"

namespace paddock::workbench {
namespace {

// `--mod` passes over names that begin with a dot.
const std::string kSharedFolder = ".shared", kUndoneFolder = ".undone", kTrialFolder = ".trial";

std::string folder_part(const std::string& path) { return path.substr(0, path.rfind('/') + 1); }

void move_file(const fs::path& from, const fs::path& to) {
  make_folders(to.parent_path());
  fs::rename(from, to);
}

}  // namespace

ModFolder::ModFolder(fs::path folder, fs::path game) : folder_(std::move(folder)), game_(std::move(game)) {
  if (lies_within(folder_, game_) || lies_within(game_, folder_))
    throw Error(path_text(folder_),
                "the game is never written to; choose a folder that neither lies in it nor holds it");
}

ModFolder::Contents ModFolder::contents() const {
  Contents contents;
  std::size_t seen = 0;
  // Another program may be saving here, so a file that has just gone is no error.
  std::error_code error, ignored;
  for (fs::recursive_directory_iterator next(folder_, error), end; !error && next != end; next.increment(error)) {
    if (++seen > 2 * limits::kModEntries)
      throw Error(path_text(folder_), "it holds far more than a mod does; choose an empty folder");
    const std::string file = path_text(next->path().lexically_relative(folder_));
    if (path_text(next->path().filename()).starts_with('.') && file != kSharedFolder) {
      next.disable_recursion_pending();
    } else if (next->is_regular_file(ignored)) {
      (folder_part(file) == kSharedFolder + "/" ? contents.shared : contents.files).push_back(file);
      contents.stamp += fast_hash(text_bytes(fmt::format("{} {} {}", file, next->file_size(ignored),
                                                         next->last_write_time(ignored).time_since_epoch().count())));
    }
  }
  if (error && (seen == 0 || error != std::errc::no_such_file_or_directory))
    throw Error(path_text(folder_), error.message());
  std::ranges::sort(contents.files);
  std::ranges::sort(contents.shared);
  return contents;
}

fs::path ModFolder::inside(const std::string& file) const {
  fs::path path = folder_ / to_path(file);
  if (!lies_within(path.parent_path(), folder_) || lies_within(path.parent_path(), game_))
    throw Error(path_text(path), "a link leads out of the mod's folder, so nothing is written there");
  return path;
}

fs::path ModFolder::free_place_aside(const std::string& file) const {
  for (int number = 1;; ++number) {
    fs::path place = inside(fmt::format("{}/{}/{}", kUndoneFolder, number, file));
    if (!fs::exists(fs::symlink_status(place))) return place;
  }
}

void ModFolder::put(const std::string& file, ByteView bytes, std::span<const std::string> rivals,
                    const std::function<void(const std::string&, const std::string&)>& check) const {
  const fs::path path = inside(file), trial = inside(kTrialFolder + "/" + file), trial_mod = folder_ / kTrialFolder;
  const auto clear_trial = [&] { fs::remove_all(trial_mod); };
  clear_trial();
  make_folders(trial.parent_path());
  try {
    write_whole_file(trial, bytes);
    check(path_text(file.starts_with(kSharedFolder) ? trial : trial_mod), path_text(trial));
  } catch (const std::exception&) {
    clear_trial();
    throw;
  }
  if (fs::exists(path)) {
    const fs::path aside = free_place_aside(file);
    make_folders(aside.parent_path());
    write_whole_file(aside, read_file(path));
  }
  make_folders(path.parent_path());
  write_whole_file(path, bytes);
  for (const std::string& rival : rivals) {
    if (!fs::equivalent(inside(rival), path)) move_file(inside(rival), free_place_aside(rival));
  }
  clear_trial();
}

std::string ModFolder::place_of_shared(const std::string& name) {
  return fmt::format("{}/{}", kSharedFolder, safe_name(name.starts_with('.') ? "_" + name : name));
}

void ModFolder::undo(const std::string& file) const {
  const Contents all = contents();
  if (std::ranges::count(all.files, file) + std::ranges::count(all.shared, file) == 0)
    throw Error(file, "the mod has no such file");
  move_file(inside(file), free_place_aside(file));
}

}  // namespace paddock::workbench
