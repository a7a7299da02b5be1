#include "paddock/browse/entry_tree.h"

#include "paddock/base/error.h"

namespace paddock {

EntryTree::EntryTree(const std::vector<ListedFile>& files) {
  items_.reserve(files.size());
  for (const ListedFile& file : files) {
    const std::string path = repair_utf8(join(file.path, "/"));
    items_.push_back({path, fold_case(path), file});
  }
  std::ranges::stable_sort(items_, {}, &Item::path);
  for (const Item& item : items_) by_file_.emplace(item.listed.file, &item);
}

std::vector<EntryTree::Item>::const_iterator EntryTree::first_from(const std::string& path) const {
  return std::ranges::lower_bound(items_, path, {}, &Item::path);
}

bool EntryTree::has(const std::string& path) const {
  const auto found = first_from(path);
  return found != items_.end() && found->path == path;
}

const ListedFile& EntryTree::at(const std::string& path) const {
  if (!has(path)) throw Error(path, "the game has no such entry");
  return first_from(path)->listed;
}

std::string EntryTree::path_of(const File& file) const {
  const auto found = by_file_.find(&file);
  return found == by_file_.end() ? "" : found->second->path;
}

std::vector<TreeRow> EntryTree::rows_in(const std::string& folder) const {
  const std::string start = folder.empty() ? "" : folder + "/";
  std::vector<TreeRow> folders, files;
  for (auto item = first_from(start); item != items_.end() && item->path.starts_with(start); ++item) {
    const std::size_t end = item->path.find('/', start.size());
    if (end == std::string::npos) {
      files.push_back({item->path, item->listed.file->size()});
      continue;
    }
    const std::string_view child = std::string_view(item->path).substr(0, end);
    if (folders.empty() || folders.back().path != child) folders.push_back({std::string(child)});
    folders.back().size += item->listed.file->size();
    ++folders.back().files;
  }
  folders.insert(folders.end(), files.begin(), files.end());
  return folders;
}

std::vector<TreeRow> EntryTree::search(const Query& query) const {
  std::vector<TreeRow> by_name, by_path;
  for (const Item& item : items_) {
    if (!query.matches_folded(item.folded)) continue;
    const bool is_named_so = query.matches_folded(std::string_view(item.folded).substr(item.folded.rfind('/') + 1));
    (is_named_so ? by_name : by_path).push_back({item.path, item.listed.file->size()});
  }
  std::ranges::move(by_path, std::back_inserter(by_name));
  return by_name;
}

}  // namespace paddock
