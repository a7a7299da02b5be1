#include "drive/result.h"

#include <fmt/format.h>

#include "paddock/base/text.h"
#include "paddock/text/json.h"

namespace paddock::drive {
namespace {

Json json_of(const Race& race, std::size_t index) {
  const Racer& racer = race[index];
  Json json{
      {"finished", racer.has_finished()}, {"lap_times", racer.lap_times()}, {"respawns", racer.status().respawns}};
  if (racer.has_finished()) json["time"] = racer.race_seconds();
  json["place"] = race.place_of(index);
  return json;
}

}  // namespace

std::string result_text(const Race& race, bool as_json) {
  if (as_json) {
    Json json = json_of(race, 0);
    json["opponents"] = Json::array();
    for (std::size_t i = 1; i < race.size(); ++i) json["opponents"].push_back(json_of(race, i));
    return json_line(json) + "\n";
  }
  const Racer& player = race.player();
  const std::vector<double>& times = player.lap_times();
  return fmt::format("{}: {}{}, {}{}\n", player.has_finished() ? "Finished" : "Not finished",
                     count_of(times.size(), "lap"),
                     times.empty() ? "" : fmt::format(" ({:.3f} s)", fmt::join(times, ", ")),
                     count_of(player.status().respawns, "respawn"),
                     race.size() > 1 ? fmt::format(", place {} of {}", race.place_of(0), race.size()) : "");
}

std::string why_stuck(const Race& race) {
  const Status& status = race.player().status();
  const vec3 at = status.pose.position;
  return fmt::format("stuck at ({:.0f}, {:.0f}, {:.0f}): {}\n", at.x, at.y, at.z,
                     !race.autopilot              ? "nobody is driving; add --autopilot"
                     : race.player().has_course() ? fmt::format("no way on from gate {}", status.race.gate)
                                                  : "the scene has no course to follow");
}

}  // namespace paddock::drive
