#include "paddock/import/texture_search.h"

#include <algorithm>

#include "paddock/base/limits.h"

namespace paddock {
namespace {

constexpr std::array<std::string_view, 10> kTextureFolderNames{"textures", "texture", "tex",       "maps", "images",
                                                               "img",      "bitmaps", "materials", "gfx",  "skins"};

void add_tree(std::vector<const Folder*>& folders, const Folder& top, std::size_t depth) {
  const std::vector<const Folder*> below = folders_below(top, depth);
  folders.insert(folders.end(), below.begin(), below.end());
}

}  // namespace

std::vector<const Folder*> user_texture_folders(const ReadOptions& options) {
  std::vector<const Folder*> folders;
  for (const Folder* folder : options.texture_folders) add_tree(folders, *folder, limits::kNesting);
  return folders;
}

std::vector<const Folder*> folders_near(const File& model) {
  constexpr std::size_t kDepth = 2;
  std::vector<const Folder*> folders{model.folder};
  for (const Folder* around : {model.folder, model.folder->parent()}) {
    for (const std::string_view name : kTextureFolderNames) {
      if (const Folder* found = around ? around->find_folder(name) : nullptr) add_tree(folders, *found, kDepth);
    }
  }
  if (!model.folder->on_disk()) {
    const Folder* top = model.folder;
    for (std::size_t up = model.archive->entries()[model.index].path.size(); up > 1; --up) top = top->parent();
    add_tree(folders, *top, limits::kNesting);
    if (top->parent() && top->parent()->on_disk()) folders.push_back(top->parent());
  }
  return folders;
}

}  // namespace paddock
