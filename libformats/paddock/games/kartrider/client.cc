// A client comes as archives with or without `aaa.pk`, as an extracted tree, or as the loose tree that the game itself
// can read. They differ in whether a group's name ends in an underscore, and in which slashes of a path have become
// underscores in an archive's name. The look-ups here take any of those.
#include "paddock/games/kartrider/client.h"

#include <algorithm>
#include <set>

namespace paddock::kartrider {
namespace {

constexpr std::array<const char*, 4> kTableExtensions{".xml", ".bml", ".eml", ".kml"};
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
  return find_group(folder, "theme") || folder.find_folder("theme_" + theme) || folder.find_folder("etc_") ||
         find_group(folder, "zeta") || find_member(folder, "track", "common") ||
         (find_group(folder, "kart") && find_group(folder, "etc"));
}

/// A client has files for several regions, but adverts and a shop for only its own.
std::string region_of_client(const Folder& root) {
  constexpr std::string_view kPrefix = "zeta_";
  const Folder* group = find_group(root, "zeta");
  std::set<std::string> regions;
  for (const Folder* folder : (group ? *group : root).folders_and_links()) {
    std::string name = fold_case(folder->name());
    if (!group && !name.starts_with(kPrefix)) continue;
    name.erase(0, group ? 0 : kPrefix.size());
    name.resize(std::min(name.find('_'), name.size()));
    if (name.size() == 2 && name != "zz") regions.insert(name);
  }
  return regions.size() == 1 ? *regions.begin() : "";
}

}  // namespace

const Folder* find_group(const Folder& root, std::string_view group) {
  const Folder* folder = root.find_folder(std::string(group) + "_");
  return folder ? folder : root.find_folder(group);
}

const Folder* find_member(const Folder& root, std::string_view group, const std::string& name) {
  const Folder* members = find_group(root, group);
  if (!members) return root.find_folder(std::string(group) + "_" + name);
  if (const Folder* exact = members->find_folder(name)) return exact;
  const std::vector<const Folder*> all = members->folders_and_links();
  const auto copy = std::ranges::find_if(
      all, [&](const Folder* folder) { return same_ignoring_case(without_copy_mark(folder->name()), name); });
  return copy == all.end() ? nullptr : *copy;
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

const File* Client::parameters_in(const Folder& folder) const {
  std::vector<std::string> stems;
  if (region().empty()) stems.emplace_back("parameter");
  for (const std::string& name : regions()) stems.push_back("param@" + name);
  stems.insert(stems.end(), {"parameter", "param"});
  // Another region's may be out of date, but it is nearer the truth than none.
  for (const char* name : kUsualRegions) stems.push_back(fmt::format("param@{}", name));
  for (const std::string& stem : stems) {
    if (const File* file = table_in(folder, stem)) return file;
  }
  return nullptr;
}

std::vector<std::string> Client::lenders_of(const Folder& own) const {
  std::vector<std::string> names;
  const TablePtr parameters = table(parameters_in(own));
  // The root, unless the file has several.
  for (const XmlElement* row : parameters->rows()) {
    for (const std::string& name : split(row->attribute("addModelFolder"), ',')) {
      if (!trim(name).empty()) names.emplace_back(trim(name));
    }
    if (!names.empty()) break;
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
