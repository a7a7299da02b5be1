#include "paddock/games/kartrider/data_folder.h"

#include <algorithm>

#include "paddock/formats/rho/mount_table.h"
#include "paddock/formats/rho/rho.h"
#include "paddock/formats/rho5/rho5.h"
#include "paddock/games/kartrider/kartrider.h"
#include "paddock/games/kartrider/other_scenes.h"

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

/// Returns whether the folder is, or may be, a track's.
bool find_track(const Folder& folder, SceneSearch& search) {
  const std::string id = "tracks/" + folder.name();
  const std::string sky_id = id + ".sky";
  if (!search.wanted_with_any_ending(id)) return true;
  const std::size_t before = search.found.size();
  const File* sky = folder.find_file("skydome.1s");
  if (sky) search.found.push_back({.id = sky_id, .file = sky, .format = &kOneSFormat, .kind = SceneKind::sky});
  for (const File& file : folder.files()) {
    const std::string name = fold_case(file.name());
    if (!name.starts_with("track") || !name.ends_with(".1s")) continue;
    std::string variant(stem_of(name).substr(std::string_view("track").size()));
    if (!variant.empty() && variant[0] != '_') variant.insert(0, 1, '_');
    if (variant.starts_with("_rvs")) variant.replace(1, 3, "reverse");
    std::ranges::replace(variant, '_', '.');
    search.found.push_back({.id = id + variant,
                            .sky = sky ? sky_id : "",
                            .file = &file,
                            .format = &kOneSFormat,
                            .kind = SceneKind::track});
  }
  return search.found.size() > before;
}

bool find_kart(const Folder& folder, SceneSearch& search) {
  const std::string id = "karts/" + folder.name();
  if (!search.wanted(id)) return true;
  const File* model = folder.find_file("model.1s");
  if (model) search.found.push_back({.id = id, .file = model, .format = &kOneSFormat, .kind = SceneKind::vehicle});
  return model != nullptr;
}

}  // namespace

const Folder* find_group(const Folder& root, std::string_view group) {
  const Folder* folder = root.find_folder(std::string(group) + "_");
  return folder ? folder : root.find_folder(group);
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

void find_tracks_and_karts(const Folder& root, SceneSearch& search) {
  bool is_game = false;
  for (const Folder* group : root.folders_and_links()) {
    const std::string name = fold_case(group->name());
    const bool tracks = name == "track_" || name == "track";
    const bool karts = name == "kart_" || name == "kart" || (name.starts_with("kart") && !group->on_disk());
    if (!tracks && !karts) continue;
    // Other games have folders of these names too, but on the disk and without the underscore.
    const bool surely_ours = !group->on_disk() || name.ends_with('_');
    for (const Folder* folder : group->folders_and_links()) {
      if (!surely_ours && !folder->find_file(tracks ? "track.1s" : "model.1s")) continue;
      if (!(tracks ? find_track(*folder, search) : find_kart(*folder, search))) continue;
      search.claimed_folders.insert(folder);
      is_game = true;
    }
  }
  if (!is_game) return find_other_scenes(root, is_game, search);
  // The rest of a game is characters, menus and sounds: gigabytes that hold no track. Only a wider scope looks there.
  // An archive under an unknown name may be a renamed track, and is still searched.
  for (const Folder* folder : root.folders()) {
    const bool renamed_track =
        !folder->on_disk() && !folder->name().ends_with('_') &&
        (search.wanted_with_any_ending(folder->name()) || search.wanted(folder->name() + "/track")) &&
        folder->find_file("track.1s");
    if (folder->name().ends_with('_') || (!folder->on_disk() && !renamed_track)) search.claimed_folders.insert(folder);
  }
  find_other_scenes(root, is_game, search);
}

}  // namespace paddock::kartrider
