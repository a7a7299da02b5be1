#include "drive/saved_lineup.h"

#include <algorithm>

#include "drive/test_ground.h"
#include "play/desktop.h"

namespace paddock::drive {
namespace {

constexpr std::size_t kMostGames = 50;

template <class Enum, std::size_t kCount>
std::optional<Enum> saved_word(const Json& object, const char* key, const std::array<std::string_view, kCount>& names) {
  const auto found = std::ranges::find(names, saved_text(object, key));
  return found == names.end() ? std::nullopt : std::optional(static_cast<Enum>(found - names.begin()));
}

/// An empty id stands for none, and is always there.
void take_id(const Json& object, const char* key, const std::vector<play::ListedScene>& scenes, std::string& id) {
  const std::string saved = saved_text(object, key);
  if (object.contains(key) && (saved.empty() || std::ranges::count(scenes, saved, &play::ListedScene::id) > 0))
    id = saved;
}

template <class Number>
void take_number(const Json& object, const char* key, double low, double high, Number& number) {
  number = static_cast<Number>(saved_number(object, key, low, high).value_or(number));
}

}  // namespace

Lineup read_lineup(const Json& file, const std::string& game, const play::GameData& data, Lineup usual) {
  const Json games = saved_list(file, "games");
  const auto found =
      std::find_if(games.begin(), games.end(), [&](const Json& each) { return saved_text(each, "game") == game; });
  if (found == games.end()) return usual;
  const Json& saved = *found;

  std::vector<play::ListedScene> tracks = data.of_kind(SceneKind::track);
  tracks.push_back({std::string(kTestGround)});
  if (!saved_text(saved, "track").empty()) take_id(saved, "track", tracks, usual.track);
  take_id(saved, "vehicle", vehicles_in(data), usual.vehicle);
  take_id(saved, "rider", data.of_kind(SceneKind::character), usual.rider);
  for (std::size_t i = 0; i < usual.parts.size(); ++i)
    take_id(saved, kVehiclePartNames[i].data(), vehicles_in(data, static_cast<VehiclePart>(i)), usual.parts[i]);

  const auto* const paint = std::ranges::find(kPaints, saved_text(saved, "paint"), &NamedPaint::name);
  if (paint != kPaints.end()) usual.paint = paint->color;
  take_number(saved, "laps", 0, kMostLaps, usual.laps);
  take_number(saved, "opponents", 0, kMostOpponents, usual.opponents);
  take_number(saved, "rating", range_of_parameter("Rating").low, range_of_parameter("Rating").high, usual.rating);
  usual.wheels = saved_number(saved, "wheels", 6, 6) ? 6 : 4;
  usual.handling = saved_word<Handling>(saved, "handling", kHandlingNames);
  usual.speed_class = saved_word<pdk_kr_speed_class>(saved, "speed_class", kSpeedClassNames);
  usual.boosters = saved_word<Boosters>(saved, "boosters", kBoostersNames).value_or(usual.boosters);
  return usual;
}

void save_lineup(const SavedFile& file, const std::string& game, const Lineup& lineup) {
  Json saved{{"game", game},
             {"track", lineup.track},
             {"vehicle", lineup.vehicle},
             {"rider", lineup.rider},
             {"laps", lineup.laps},
             {"opponents", lineup.opponents},
             {"boosters", kBoostersNames.at(number_of(lineup.boosters))},
             {"rating", lineup.rating},
             {"wheels", lineup.wheels}};
  for (std::size_t i = 0; i < lineup.parts.size(); ++i) saved[kVehiclePartNames[i].data()] = lineup.parts[i];
  for (const NamedPaint& paint : kPaints) {
    if (paint.color == lineup.paint) saved["paint"] = paint.name;
  }
  if (lineup.handling) saved["handling"] = name_of(*lineup.handling);
  if (lineup.speed_class) saved["speed_class"] = kSpeedClassNames.at(*lineup.speed_class);

  Json games = Json::array({saved});
  for (const Json& other : saved_list(file.read(), "games")) {
    if (saved_text(other, "game") != game && games.size() < kMostGames) games.push_back(other);
  }
  play::save(file, {{"games", games}});
}

}  // namespace paddock::drive
