#include "paddock/games/mechanix/game_folder.h"

#include <algorithm>

#include "paddock/formats/omt/omt_scene.h"
#include "paddock/games/mechanix/mechanix.h"

namespace paddock::mechanix {
namespace {

void find_vehicles(const File& file, SceneSearch& search) {
  const auto database = omt::open_database(file.open(), search.options);
  for (const auto& [id, index] : database->by_id(omt::kShapeType)) {
    std::string name = database->chunks()[index].name;
    std::ranges::replace(name, '/', '_');
    search.found.push_back({.id = "vehicles/" + (name.empty() ? std::to_string(id) : name),
                            .file = &file,
                            .format = &kOmtFormat,
                            .part = std::to_string(id),
                            .kind = SceneKind::vehicle});
  }
}

/// Sources disagree on which level is which, but each level's tune is named after it, as "tikimix" is.
std::string title_from_music(const File* music, const ReadOptions& options) {
  constexpr std::string_view kEnding = "mix";
  std::string name;
  // Damage is reported where the music is needed.
  Problems().attempt([&] {
    if (!music) return;
    const auto database = omt::open_database(music->open(), options);
    const auto tunes = database->by_id("Wave");
    if (!tunes.empty()) name = database->chunks()[tunes.begin()->second].name;
  });
  if (fold_case(name).ends_with(kEnding)) name.resize(name.size() - kEnding.size());
  if (!name.empty() && name[0] >= 'a' && name[0] <= 'z') name[0] = static_cast<char>(name[0] - 'a' + 'A');
  return name;
}

}  // namespace

void find_levels_and_vehicles(const Folder& folder, SceneSearch& search) {
  static const Glob kLevel("level[0-9].omt");
  static const Glob kLateLevel("level[0-9][0-9].omt");
  const std::size_t before = search.found.size();
  for (const File& file : folder.files()) {
    if (file.size() == 0 || (!kLevel.matches(file.name()) && !kLateLevel.matches(file.name()))) continue;
    const std::string stem = fold_case(stem_of(file.name()));
    const std::string number = stem.substr(std::string_view("level").size());
    const File* sky = folder.find_file("sky" + number + ".omt");
    const std::string id = "tracks/" + stem;
    search.found.push_back({id, sky ? id + ".sky" : "", &file, &kOmtFormat});
    search.found.back().menu.title = title_from_music(folder.find_file("music" + number + ".omt"), search.options);
    if (sky) search.found.push_back({.id = id + ".sky", .file = sky, .format = &kOmtFormat, .kind = SceneKind::sky});
    search.claimed_files.insert({&file, sky});
  }
  const File* vehicles = folder.find_file("Vehicles.omt");
  // Only beside levels is that file known to hold a vehicle in each shape.
  if (!vehicles || search.found.size() == before) return;
  search.claimed_files.insert(vehicles);
  search.problems.attempt([&] { find_vehicles(*vehicles, search); });
}

}  // namespace paddock::mechanix
