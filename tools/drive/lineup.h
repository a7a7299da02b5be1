#pragma once

#include "paddock/driving/race.h"
#include "paddock/driving/vehicle.h"
#include "play/game_data.h"
#include "play/game_files.h"

namespace paddock::drive {

constexpr std::array<std::string_view, 4> kPartNames{"Tyres", "Engine", "Wing", "Nitro"};
using Parts = std::array<std::string, kPartNames.size()>;

constexpr int kMostLaps = 1000;

/// What is chosen for a race. Scenes go by their ids, and an empty one stands for none.
struct Lineup {
  std::string track, vehicle, rider;
  Parts parts;
  std::optional<Rgba> paint;
  std::uint32_t laps = 0;  ///< 0 for the course's own.
  int opponents = 0;
  std::optional<Handling> handling;
  std::optional<pdk_kr_speed_class> speed_class;
  Boosters boosters = Boosters::gauge;
  int rating = 100, wheels = 4;  ///< For Mechanix.
};

struct NamedPaint {
  std::string_view name;
  Rgba color;
};
constexpr std::array<NamedPaint, 8> kPaints{{{"Blue", {40, 110, 230, 255}},
                                             {"Yellow", {250, 205, 40, 255}},
                                             {"Green", {50, 180, 80, 255}},
                                             {"Purple", {150, 70, 210, 255}},
                                             {"Orange", {250, 130, 30, 255}},
                                             {"White", {235, 235, 235, 255}},
                                             {"Pink", {250, 120, 180, 255}},
                                             {"Red", {216, 50, 40, 255}}}};

/// The vehicles, or the scenes that by their names are that part.
std::vector<play::ListedScene> vehicles_in(const play::GameData& data, std::optional<VehiclePart> part = {});
/// The first vehicle of the track's own game, or else the first kart; empty if there is neither.
std::string usual_vehicle(const play::GameData& data, Handling own_handling);
/// The lineup's track, which may be the test ground. Throws.
play::LoadedScene load_track(play::GameData& data, const Lineup& lineup);
/// Nothing for an empty id. One that cannot be loaded gives a warning, and nothing.
std::optional<play::LoadedScene> load_if_possible(play::GameData& data, const std::string& id);

/// A point-to-point course of one lap has no way back to its start, so a second lap could never end.
bool has_one_lap_only(const Track& track);
RaceSetup setup_of(const Lineup& lineup, const Track& track, const std::optional<play::LoadedScene>& vehicle);
inline const pdk_scene* scene_of(const std::optional<play::LoadedScene>& loaded) {
  return loaded ? static_cast<const pdk_scene*>(loaded->scene) : nullptr;
}

play::GameFiles files_for(const pdk::Pack& pack, const Race& race, const GameFacts& vehicle = {});

/// Without its first folder.
std::string short_name(const std::string& id);

}  // namespace paddock::drive
