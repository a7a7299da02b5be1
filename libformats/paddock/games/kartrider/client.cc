// A client comes as archives with or without `aaa.pk`, as an extracted tree, or as the loose tree that the game itself
// can read. They differ in whether a group's name ends in an underscore, and in which slashes of a path have become
// underscores in an archive's name. The look-ups here take any of those.
#include "paddock/games/kartrider/client.h"

#include <algorithm>
#include <set>

namespace paddock::kartrider {
namespace {

constexpr std::array<const char*, 4> kTableExtensions{".xml", ".bml", ".eml", ".kml"};
constexpr std::size_t kMostParameterFiles = 32;
constexpr std::array<const char*, 3> kUsualRegions{"kr", "cn", "tw"};

/// Calls `visit` on each folder that `path` may mean, until it gives something.
template <class Visit>
auto search_path(const Folder& from, std::span<const std::string> path, const Visit& visit) -> decltype(visit(from)) {
  if (path.empty()) return visit(from);
  for (std::size_t joined = 1; joined <= path.size(); ++joined) {
    const std::string name = join(path.first(joined), "_");
    for (const Folder* child : {from.find_folder(name + "_"), from.find_folder(name)}) {
      if (const auto* found = child ? search_path(*child, path.subspan(joined), visit) : nullptr) return found;
    }
  }
  return nullptr;
}

const File* table_in(const Folder& folder, const std::string& stem) {
  for (const char* extension : kTableExtensions) {
    if (const File* file = folder.find_file(stem + extension)) return file;
  }
  return nullptr;
}

bool is_client_root(const Folder& folder, const std::string& theme) {
  const auto has = [&](std::string_view group) { return !find_groups(folder, group).empty(); };
  return has("theme") || folder.find_folder("theme_" + theme) || folder.find_folder("etc_") || has("zeta") ||
         find_member(folder, "track", "common") || (has("kart") && has("etc"));
}

/// A client has files for several regions, but adverts and a shop for only its own.
std::string region_of_client(const Folder& root) {
  constexpr std::string_view kPrefix = "zeta_";
  std::set<std::string> regions;
  const auto note = [&](std::string name) {
    name.resize(std::min(name.find('_'), name.size()));
    if (name.size() == 2 && name != "zz") regions.insert(name);
  };
  for (const Folder* group : find_groups(root, "zeta")) {
    for (const Folder* folder : group->folders_and_links()) note(fold_case(folder->name()));
  }
  for (const Folder* folder : root.folders_and_links()) {
    if (const std::string name = fold_case(folder->name()); name.starts_with(kPrefix))
      note(name.substr(kPrefix.size()));
  }
  return regions.size() == 1 ? *regions.begin() : "";
}

}  // namespace

std::vector<const Folder*> find_groups(const Folder& root, std::string_view group) {
  std::vector folders{root.find_folder(std::string(group) + "_"), root.find_folder(group)};
  std::erase(folders, nullptr);
  return folders;
}

const Folder* find_member(const Folder& root, std::string_view group, const std::string& name) {
  const std::vector<const Folder*> groups = find_groups(root, group);
  for (const Folder* members : groups) {
    if (const Folder* exact = members->find_folder(name)) return exact;
  }
  for (const Folder* members : groups) {
    for (const Folder* folder : members->folders_and_links()) {
      if (same_ignoring_case(without_copy_mark(folder->name()), name)) return folder;
    }
  }
  return root.find_folder(std::string(group) + "_" + name);
}

std::string without_copy_mark(const std::string& name) { return name.substr(0, name.find(' ')); }

Client Client::around(const Folder& folder, const ReadOptions& options, const std::string& theme) {
  // The root is at most this far up: past the scene's folder, its group, and an archive given alone.
  constexpr int kMostSteps = 4;
  const Folder* above = &folder;
  for (int step = 0; above && step < kMostSteps; ++step, above = above->parent()) {
    if (is_client_root(*above, theme)) return {above, options};
  }
  return {nullptr, options};
}

std::string Client::region() const {
  if (!options_->region.empty() || !root_) return options_->region;
  return *root_->cached("region", [&] { return region_of_client(*root_); });
}

std::vector<std::string> Client::regions() const {
  const std::string own = region();
  return own.empty() ? std::vector<std::string>(kUsualRegions.begin(), kUsualRegions.end()) : std::vector{own};
}

const File* Client::table_file(const std::string& path) const {
  if (!root_) return nullptr;
  const std::vector<std::string> parts = split(path, '/');
  return search_path(*root_, std::span(parts).first(parts.size() - 1),
                     [&](const Folder& folder) { return table_in(folder, parts.back()); });
}

const File* Client::regional_file(std::string_view pattern) const {
  for (const std::string& name : regions()) {
    if (const File* file = table_file(fmt::format(fmt::runtime(pattern), name))) return file;
  }
  return nullptr;
}

const File* Client::catalogue(const std::string& theme) const {
  if (!root_) return nullptr;
  const Folder* common = find_member(*root_, "track", "common");
  for (const char* name : {"track@zz.bml", "track@zz.xml"}) {
    if (const File* list = common ? common->find_file(name) : nullptr) return list;
  }
  const Folder* own_theme = theme.empty() ? nullptr : find_member(*root_, "theme", theme);
  return own_theme ? own_theme->find_file("track.xml") : nullptr;
}

const Folder* Client::line_folder() const {
  const Folder* common = root_ ? find_member(*root_, "track", "common") : nullptr;
  return common ? common->find_folder("aiPath") : nullptr;
}

std::vector<const File*> Client::parameter_files(const Folder& folder) const {
  std::vector<std::string> stems;
  if (region().empty()) stems.emplace_back("parameter");
  for (const std::string& name : regions()) stems.push_back("param@" + name);
  stems.insert(stems.end(), {"parameter", "param"});
  // Another region's may be out of date, but it is nearer the truth than none.
  for (const char* name : kUsualRegions) stems.push_back(fmt::format("param@{}", name));
  for (const File& file : folder.files()) {
    if (fold_case(file.name()).starts_with("param@")) stems.emplace_back(stem_of(file.name()));
    if (stems.size() == kMostParameterFiles) break;
  }
  std::vector<const File*> files;
  for (const std::string& stem : stems) {
    if (const File* file = table_in(folder, stem); file && std::ranges::count(files, file) == 0) files.push_back(file);
  }
  return files;
}

const File* Client::parameters_in(const Folder& folder) const {
  const std::vector<const File*> files = parameter_files(folder);
  const auto sound = std::ranges::find_if(files, [&](const File* file) { return !table(file)->failure(); });
  return sound != files.end() ? *sound : files.empty() ? nullptr : files.front();
}

std::vector<std::string> Client::lenders_of(const Folder& own) const {
  std::vector<std::string> names;
  for (const File* file : parameter_files(own)) {
    // It is the root's, unless the file has several.
    for (const TablePtr parameters = table(file); const XmlElement* row : parameters->rows()) {
      for (const std::string& name : split(row->attribute("addModelFolder"), ',')) {
        if (!trim(name).empty()) names.emplace_back(trim(name));
      }
      if (!names.empty()) return names;
    }
    if (own.find_file("model.1s")) break;
  }
  return names;
}

std::vector<const Folder*> Client::model_folders(const Folder& own) const {
  constexpr std::size_t kMostFolders = 16;
  std::vector folders{&own};
  for (std::size_t i = 0; i < folders.size(); ++i) {
    for (const std::string& name : lenders_of(*folders[i])) {
      const Folder* lender = sibling_of(own, name);
      if (lender && folders.size() < kMostFolders && std::ranges::count(folders, lender) == 0)
        folders.push_back(lender);
    }
  }
  return folders;
}

const Folder* sibling_of(const Folder& own, const std::string& name) {
  const Folder* group = own.parent();
  if (!group) return nullptr;
  if (const Folder* mounted = group->find_folder(name)) return mounted;
  const std::string_view spelling = group->name();
  for (const Folder* other : group->parent() ? find_groups(*group->parent(), spelling.substr(0, spelling.find('_')))
                                             : std::vector<const Folder*>()) {
    if (const Folder* loose = other->find_folder(name)) return loose;
  }
  // As `extract` lays them out: character_dao beside character_common.
  return group->find_folder(own.name().substr(0, own.name().find('_') + 1) + name);
}

const Folder& home_of(const File& model) {
  const Folder* costumes = model.folder->parent();
  const bool is_costume = same_ignoring_case(model.folder->name(), "model") && costumes && costumes->parent() &&
                          same_ignoring_case(costumes->name(), "costume");
  return is_costume ? *costumes->parent() : *model.folder;
}

bool is_parameter_file(const File& file) { return has_extension_among(file.name(), "bml xml eml kml"); }

}  // namespace paddock::kartrider
