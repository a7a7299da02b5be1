#include "paddock/games/kartrider/data_folder.h"

#include <algorithm>

#include "paddock/formats/rho/mount_table.h"
#include "paddock/formats/rho/rho.h"
#include "paddock/formats/rho5/rho5.h"

namespace paddock::kartrider {
namespace {

/// The groups that late clients split over many archives.
constexpr std::array<std::string_view, 12> kGroups{"track",     "theme", "kart", "character", "stage",  "pet",
                                                   "flyingPet", "sound", "gui",  "dialog2",   "stuff2", "zeta"};

/// Without `aaa.pk`, only the first underscore of a name is sure to stand for a slash.
std::vector<std::string> guess_mount(std::string_view file_name) {
  const std::string_view stem = stem_of(file_name);
  const std::size_t underscore = stem.find('_');
  for (const std::string_view group : kGroups) {
    if (underscore == std::string_view::npos || !same_ignoring_case(stem.substr(0, underscore), group)) continue;
    std::vector<std::string> path{std::string(group) + "_"};
    if (underscore + 1 < stem.size()) path.emplace_back(stem.substr(underscore + 1));
    return path;
  }
  return {std::string(stem)};
}

/// A pack wins over RHO, and an earlier part over a later one.
void mount_packs(Folder& root, std::span<const ArchivePtr> packs, std::set<std::string> top_folders, Problems& hidden) {
  for (const ArchivePtr& pack : packs) {
    for (const Entry& entry : pack->entries()) top_folders.insert(entry.path.front());
  }
  std::unordered_map<std::string, const Archive*> winners;
  for (const ArchivePtr& pack : packs) {
    for (std::size_t i = 0; i < pack->entries().size(); ++i) {
      std::vector<std::string> path = pack->entries()[i].path;
      // Modders write track/ for track_/, and the game takes them for one folder.
      if (path.size() > 1 && top_folders.contains(path.front() + "_")) path.front() += '_';
      const Archive* winner = winners.try_emplace(fold_case(join(path, "/")), pack.get()).first->second;
      if (winner != pack.get()) {
        hidden.add(
            Error(pack->label(i), fmt::format("{} has the same path, and the earlier part wins", winner->name())));
        continue;
      }
      root.subfolder(std::span(path).first(path.size() - 1)).add_here(pack, i, /*layer=*/1);
    }
  }
}

}  // namespace

bool is_group_name(std::string_view name) {
  // These are one archive each, or lie only in packs.
  constexpr std::array<std::string_view, 7> kWholeGroups{"item", "effect", "stuff", "myRoom", "dialog", "boss", "etc"};
  if (name.ends_with('_')) name.remove_suffix(1);
  const auto is_it = [&](std::string_view group) { return same_ignoring_case(group, name); };
  return std::ranges::any_of(kGroups, is_it) || std::ranges::any_of(kWholeGroups, is_it);
}

std::set<std::size_t> mount_archives(Folder& folder, const ArchivePtr& files, const MountNotes& notes) {
  const auto name_of = [&](std::size_t index) -> const std::string& { return files->entries()[index].path.back(); };
  const std::size_t count = files->entries().size();
  std::map<std::string, rho::Mount> listed;
  std::set<std::size_t> used;
  for (std::size_t i = 0; i < count; ++i) {
    if (!same_ignoring_case(name_of(i), "aaa.pk")) continue;
    notes.now.attempt([&] {
      for (const rho::Mount& known : rho::read_mount_table(files->read(i), files->label(i)))
        listed[fold_case(known.file_name)] = known;
    });
  }

  std::vector<ArchivePtr> packs;
  std::set<std::string> top_folders;

  std::set<std::string> present;
  for (std::size_t i = 0; i < count; ++i) {
    const std::string extension = extension_of(name_of(i));
    if (extension == "rho") {
      const std::string folded = fold_case(name_of(i));
      present.insert(folded);
      const auto known = listed.find(folded);
      const std::vector<std::string> path = known == listed.end() ? guess_mount(name_of(i)) : known->second.path;
      if (!path.empty()) top_folders.insert(path.front());
      folder.subfolder(path).fill_later([files, i, name = name_of(i), &problems = notes.later](Folder& self) {
        problems.attempt([&] { self.add_all(rho::open(files->open(i), name)); });
      });
      used.insert(i);
    } else if (extension == "rho5") {
      // A pack's paths may lead anywhere, so its table cannot wait.
      notes.now.attempt([&] { packs.push_back(rho5::open(files->open(i), name_of(i))); });
      used.insert(i);
    }
  }
  mount_packs(folder, packs, std::move(top_folders), notes.hidden);
  for (const auto& [name, known] : listed) {
    if (!present.contains(name)) notes.absent.add(Error(known.file_name, "the game lists it, but it is not there"));
  }
  return used;
}

std::optional<std::vector<std::string>> place_archive(const std::string& file_name, const Format& format) {
  return &format == &rho::kFormat ? std::optional(guess_mount(file_name)) : std::nullopt;
}

}  // namespace paddock::kartrider
