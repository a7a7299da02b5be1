#include "drive/lineup.h"

#include <algorithm>

#include "paddock/base/text.h"
#include "play/program.h"

namespace paddock::drive {
namespace {

/// A guess: the names of Mechanix's parts are not published.
std::optional<Part> part_named(const play::ListedScene& scene) {
  static const std::array<std::pair<Glob, Part>, 7> kWords{{{Glob("*t[iy]re*"), Part::tyres},
                                                            {Glob("*wheel*"), Part::tyres},
                                                            {Glob("*engine*"), Part::engine},
                                                            {Glob("*motor*"), Part::engine},
                                                            {Glob("*[!s]wing*"), Part::wing},
                                                            {Glob("*spoiler*"), Part::wing},
                                                            {Glob("*nitro*"), Part::nitro}}};
  for (const auto& [glob, part] : kWords) {
    if (!scene.is_kart && glob.matches(" " + split(scene.id, '/').back())) return part;
  }
  return std::nullopt;
}

}  // namespace

std::vector<play::ListedScene> vehicles_in(const play::GameData& data, std::optional<Part> part) {
  std::vector<play::ListedScene> found = data.of_kind(SceneKind::vehicle);
  std::erase_if(found, [&](const play::ListedScene& scene) { return part_named(scene) != part; });
  return found;
}

std::string usual_vehicle(const play::GameData& data, Handling own_handling) {
  const std::vector<play::ListedScene> vehicles = vehicles_in(data);
  for (const bool is_kart : {own_handling != Handling::mechanix, true}) {
    if (const auto found = std::ranges::find(vehicles, is_kart, &play::ListedScene::is_kart); found != vehicles.end())
      return found->id;
  }
  return {};
}

std::optional<play::LoadedScene> load_if_possible(play::GameData& data, const std::string& id) {
  try {
    if (!id.empty()) return data.load(id);
  } catch (const std::runtime_error& error) {
    play::print_warning(error.what());
  }
  return std::nullopt;
}

RaceSetup setup_of(const Lineup& lineup, const Track& track, const std::optional<play::LoadedScene>& vehicle) {
  RaceSetup setup{setup_for(lineup.handling.value_or(default_handling(track)), track, scene_of(vehicle)), lineup.laps};
  for (auto& [name, value] : setup.vehicle.parameters) {
    if (name == "Rating") value = static_cast<float>(lineup.rating);
    if (name == "WheelCount") value = static_cast<float>(lineup.wheels);
  }
  return setup;
}

std::string short_name(const std::string& id) { return id.substr(id.find('/') + 1); }

}  // namespace paddock::drive
