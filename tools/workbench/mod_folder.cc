#include "workbench/mod_folder.h"

#include <algorithm>

#include "paddock/base/limits.h"
#include "paddock/images/codecs.h"
#include "paddock/images/image_file.h"
#include "paddock/io/hash.h"
#include "paddock/output/safe_names.h"
#include "paddock/output/whole_file.h"

namespace paddock::workbench {
namespace {

// `--mod` passes over names that begin with a dot.
const std::string kSharedFolder = ".shared", kUndoneFolder = ".undone";

std::string folder_part(const std::string& path) { return path.substr(0, path.rfind('/') + 1); }

std::string without_extension(const std::string& path) {
  return folder_part(path).append(stem_of(std::string_view(path).substr(path.rfind('/') + 1)));
}

/// By its own name, or as road.dds.png or track.glb does.
bool stands_for(const std::string& file, const std::string& entry) {
  return same_ignoring_case(file, entry) || same_ignoring_case(without_extension(file), entry);
}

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
  for (fs::recursive_directory_iterator next(folder_, fs::directory_options::skip_permission_denied, error), end;
       !error && next != end; next.increment(error)) {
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
                    const std::function<void(const std::string&)>& check) const {
  const fs::path path = inside(file);
  make_folders(path.parent_path());
  WholeFile written(path);
  written.write(bytes);
  written.finish();
  std::vector<std::pair<fs::path, fs::path>> moved;
  bool is_published = false;
  try {
    for (const std::string& rival : rivals) {
      const std::pair places(inside(rival), free_place_aside(rival));
      move_file(places.first, places.second);
      moved.push_back(places);
    }
    written.publish();
    is_published = true;
    check(file);
  } catch (const std::exception&) {
    if (is_published) fs::remove(path);
    for (const auto& [from, to] : moved) move_file(to, from);
    throw;
  }
}

void ModFolder::replace(const ListedFile& entry, const std::string& name, ByteView bytes,
                        const std::function<void(const std::string&)>& check) const {
  const std::string own = PathNamer().claim(entry.path), extension = extension_of(name);
  std::string file = own;
  Bytes converted;
  if (extension == "glb") {
    file = without_extension(own) + ".glb";
  } else if (extension == "gltf") {
    throw Error(name, "its buffers and pictures lie in other files; export it as one .glb");
  } else if (extension != extension_of(own) && is_named_as_image(own)) {
    converted = is_png(bytes) ? to_bytes(bytes) : encode_png(decode_image(bytes, name));
    if (extension_of(own) != "png") file += ".png";
  } else if (extension != extension_of(own) && has_extension_among(name, "xml wav")) {
    file += "." + safe_name(extension);
  } else if (extension != extension_of(own)) {
    throw Error(name,
                fmt::format("it cannot take the place of {}; give a .{} file", entry.path.back(), extension_of(own)));
  }
  std::vector<std::string> rivals = contents().files;
  std::erase_if(rivals,
                [&](const std::string& other) { return !same_ignoring_case(other, file) && !stands_for(other, own); });
  put(file, converted.empty() ? bytes : ByteView(converted), rivals, check);
}

void ModFolder::add_shared(const std::string& name, ByteView bytes,
                           const std::function<void(const std::string&)>& check) const {
  const std::string file = fmt::format("{}/{}", kSharedFolder, safe_name(name.starts_with('.') ? "_" + name : name));
  std::vector<std::string> rivals = contents().shared;
  std::erase_if(rivals, [&](const std::string& other) { return !same_ignoring_case(other, file); });
  put(file, bytes, rivals, check);
}

void ModFolder::undo(const std::string& file) const {
  const Contents all = contents();
  if (std::ranges::count(all.files, file) + std::ranges::count(all.shared, file) == 0)
    throw Error(file, "the mod has no such file");
  move_file(inside(file), free_place_aside(file));
}

std::string ModFolder::source_of(const std::string& entry, std::span<const std::string> files) {
  const auto first = [&](const auto& is_it) {
    const auto found = std::ranges::find_if(files, is_it);
    return found == files.end() ? "" : *found;
  };
  std::string source = first([&](const std::string& file) { return stands_for(file, entry); });
  if (source.empty())
    source = first(
        [&](const std::string& file) { return same_ignoring_case(without_extension(file), without_extension(entry)); });
  return source;
}

}  // namespace paddock::workbench
