#include "drive/lineup.h"

#include <algorithm>

#include "drive/test_ground.h"
#include "paddock/base/error.h"
#include "paddock/base/text.h"
#include "play/program.h"

namespace paddock::drive {

std::vector<play::ListedScene> vehicles_in(const play::GameData& data, std::optional<VehiclePart> part) {
  std::vector<play::ListedScene> found = data.of_kind(SceneKind::vehicle);
  std::erase_if(found, [&](const play::ListedScene& scene) { return scene.part != part; });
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

play::LoadedScene load_track(play::GameData& data, const Lineup& lineup) {
  if (lineup.track == kTestGround) return load_test_ground(data, lineup);
  play::LoadedScene loaded = data.load(lineup.track);
  // A race there would be one endless fall.
  if (pdk_get_course(loaded.scene) && pdk_count(loaded.scene, PDK_TRIANGLES) == 0)
    throw Error(lineup.track + " has nothing solid; tag its ground, or read it with --rules level");
  return loaded;
}

std::optional<play::LoadedScene> load_if_possible(play::GameData& data, const std::string& id) {
  try {
    if (!id.empty()) return data.load(id);
  } catch (const std::runtime_error& error) {
    play::print_warning(error.what());
  }
  return std::nullopt;
}

bool has_one_lap_only(const Track& track) {
  pdk_race race{};
  if (pdk_race_begin(track.scene(), 0, &race) == 0) return false;
  return race.open != 0 || (pdk_get_course(track.scene())->finish != 0 && race.laps == 1);
}

RaceSetup setup_of(const Lineup& lineup, const Track& track, const std::optional<play::LoadedScene>& vehicle) {
  RaceSetup setup{setup_for(lineup.handling.value_or(default_handling(track)), track, scene_of(vehicle)), lineup.laps};
  if (has_one_lap_only(track)) setup.laps = 0;
  if (lineup.speed_class) {
    const bool has_classes = setup.vehicle.handling == Handling::kartrider;
    if (std::optional<VehicleSetup> in_class =
            has_classes ? setup_in_class(*lineup.speed_class, track, scene_of(vehicle)) : std::nullopt) {
      setup.vehicle = std::move(*in_class);
    } else {
      play::print_warning("--speed-class has no effect, since only the karts of later KartRider clients have classes");
    }
  }
  if (setup.vehicle.handling == Handling::kartrider) {
    setup.boosters = lineup.boosters;
    // Or the race and its only lap would have two different times.
    pdk_race race{};
    setup.times_first_lap_from_signal = pdk_race_begin(track.scene(), setup.laps, &race) != 0 && race.laps == 1;
  }
  for (auto& [name, value] : setup.vehicle.parameters) {
    if (name == "Rating") value = static_cast<float>(lineup.rating);
    if (name == "WheelCount") value = static_cast<float>(lineup.wheels);
  }
  return setup;
}

play::GameFiles files_for(const pdk::Pack& pack, const Race& race, const GameFacts& vehicle) {
  const Racer& player = race.player();
  return {pack, player.track().id(), std::array{vehicle, player.track().facts()},
          kHandlingNames.at(number_of(player.setup().vehicle.handling))};
}

std::string short_name(const std::string& id) { return id.substr(id.find('/') + 1); }

}  // namespace paddock::drive
