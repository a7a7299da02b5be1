#include "drive/garage_lists.h"

#include <fmt/core.h>

#include "drive/test_ground.h"

namespace paddock::drive {
namespace {

std::string id_unless_shown(const play::ListedScene& scene) {
  return scene.menu.title.empty() ? "" : short_name(scene.id);
}

}  // namespace

std::string length_text(const Track& track) {
  pdk_race race{};
  if (pdk_race_begin(track.scene(), 0, &race) == 0) return "No course";
  const std::uint32_t finish = pdk_get_course(track.scene())->finish;
  const bool is_one_way = has_one_lap_only(track);
  float length = pdk_course_length(track.scene());
  if (is_one_way && finish != 0) {
    // The way from the finish back to the start does not count.
    pdk_race_set_gate(track.scene(), &race, finish);
    race.crossings = 1;
    const pdk_vec3 end = pdk_pose_at(track.scene(), pdk_gate_at(track.scene(), finish)->line.first)->position;
    length = pdk_race_distance(track.scene(), &race, end);
  }
  return fmt::format("{:.0f} m {}", length / track.metre(), is_one_way ? "to the finish" : "a lap");
}

std::string label_of(const play::ListedScene& scene) {
  const std::size_t dot = scene.id.find('.', scene.id.rfind('/') + 1);
  if (scene.menu.title.empty()) return short_name(scene.id);
  return dot == std::string::npos ? scene.menu.title
                                  : fmt::format("{} ({})", scene.menu.title, scene.id.substr(dot + 1));
}

play::SearchList track_list(const play::GameData& data) {
  std::vector<play::SearchList::Row> rows;
  for (const play::ListedScene& track : data.of_kind(SceneKind::track)) {
    const MenuEntry& menu = track.menu;
    rows.push_back({track.id,
                    {label_of(track), id_unless_shown(track), menu.theme, menu.mode,
                     menu.difficulty ? std::to_string(*menu.difficulty) : ""}});
  }
  rows.push_back({std::string(kTestGround), {"Test ground", "", "", "", ""}});
  return {{{"Title", 5}, {"Id", 3.6F}, {"Theme", 2.2F}, {"Mode", 1.6F}, {"Difficulty", 2}}, std::move(rows)};
}

play::SearchList scene_list(const std::vector<play::ListedScene>& scenes, const std::string& none) {
  std::vector<play::SearchList::Row> rows;
  if (!none.empty()) rows.push_back({"", {none, ""}});
  for (const play::ListedScene& scene : scenes) rows.push_back({scene.id, {label_of(scene), id_unless_shown(scene)}});
  return {{{"Title"}, {"Id"}}, std::move(rows)};
}

}  // namespace paddock::drive
