#include "drive/hud.h"

#include <fmt/core.h>

#include <algorithm>

#include "drive/race_view.h"
#include "paddock/text/palette.h"

namespace paddock::drive {
namespace {

using play::Display;
using play::kGrey;
using play::kWhite;
using play::kYellow;

constexpr raster::Color kOrange = 0xFF2090FF;
constexpr const char* kNewRecord = "A NEW BEST LAP";

std::string time_text(double seconds) {
  const long long hundredths = std::llround(seconds * 100);
  return fmt::format("{}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100);
}

std::string ordinal(std::uint32_t place) {
  return fmt::format("{}{}", place, place == 1 ? "st" : place == 2 ? "nd" : place == 3 ? "rd" : "th");
}

/// A guess, as the names are not published: the eight pictures of the HUD whose names differ only in their digits.
std::vector<play::BlobPicture> gauge_in(const play::GameFiles& files) {
  std::map<std::string, std::vector<play::BlobPicture>> series;
  for (play::BlobPicture& picture : play::load_pictures(files.pack(), files.of_own_game(FileRole::gauge))) {
    std::string stem = picture.name;
    std::erase_if(stem, [](char c) { return c >= '0' && c <= '9'; });
    series[stem].push_back(std::move(picture));
  }
  for (auto& [stem, pictures] : series) {
    if (pictures.size() == 8) return std::move(pictures);
  }
  return {};
}

}  // namespace

Hud::Hud(const pdk::Pack& pack, const Lineup& lineup, const Race& race, std::string title)
    : lineup_(lineup), race_(race), title_(std::move(title)), minimap_(pack, race.player().track()) {
  gauge_ = gauge_in(files_for(pack, race));
}

raster::Color Hud::color_of(std::size_t racer) const {
  return packed(racer == 0 ? lineup_.paint.value_or(kPaints.back().color) : paint_of_opponent(lineup_, racer).color);
}

void Hud::draw_times(Display& display, const BestLaps& best_laps) const {
  const Racer& player = race_.player();
  const pdk_race& progress = player.status().race;
  std::vector<std::pair<std::string, double>> rows{{"Time", player.race_seconds()}};
  if (progress.laps > 1) rows.emplace_back("Lap", player.lap_seconds());
  if (const std::optional<double> best = best_laps.ghost().lap_seconds()) rows.emplace_back(best_laps.label(), *best);

  Display::fill({14, 14}, {164, 58 + 20 * rows.size()}, play::kLightShade);
  display.write({24, 20}, 28, fmt::format("LAP {}/{}", std::max(progress.lap, 1U), progress.laps), kYellow);
  float y = 54;
  for (const auto& [name, seconds] : rows) {
    display.write({24, y}, 16, name, kGrey);
    display.write({92, y}, 16, time_text(seconds));
    y += 20;
  }

  if (race_.size() == 1) return;
  display.write({display.size().x - 58, 10}, 48, ordinal(race_.place_of(0)), kYellow, 1);
  display.write({display.size().x - 52, 28}, 26, fmt::format("/{}", race_.size()));
}

void Hud::draw_speed(Display& display) const {
  const Racer& player = race_.player();
  const Status& status = player.status();
  const vec2 corner = display.size() - vec2(164, 112);
  const float speed = glm::length(status.velocity), share = saturate(speed / player.vehicle().abilities().top_speed);
  Display::fill(corner, corner + vec2(150, 84), play::kLightShade);
  display.write(corner + vec2(96, 4), 44, fmt::format("{:.0f}", 3.6F * speed / player.track().metre()),
                status.is_boosting ? kOrange : kYellow, 1);
  display.write(corner + vec2(102, 27), 16, "km/h", kGrey);
  const char* ground = pdk_class_name(player.track().scene(), status.ground_class);
  const std::string_view off_ground = status.skate_state ? name_of(*status.skate_state) : "air";
  display.write(corner + vec2(140, 62), 16, ground ? ground : std::string(off_ground), kWhite, 1);
  for (std::uint32_t i = 0; i < std::min(status.boosters, 3U) && !status.gauge; ++i)
    Display::dot(corner + vec2(17 + 16 * i, 70), 5, kOrange);
  Display::fill(corner + vec2(10, 52), corner + vec2(10 + 130 * share, 57), kWhite, 2);
  if (gauge_.empty()) return;
  const play::BlobPicture& frame = gauge_[std::min(static_cast<std::size_t>(8 * share), gauge_.size() - 1)];
  const vec2 size = frame.size * std::min(130 / frame.size.x, 70 / frame.size.y);
  Display::picture(corner + vec2(75 - size.x / 2, -4 - size.y), corner + vec2(75 + size.x / 2, -4), frame.texture);
}

void Hud::draw_boosters(Display& display) const {
  const Status& status = race_.player().status();
  if (!status.gauge) return;
  constexpr vec2 kBar{180, 12};
  constexpr raster::Color kEmpty = 0xFF504038, kFilling = 0xFFFFB040;
  const vec2 corner(display.size().x / 2 - 116, display.size().y - 54);
  Display::fill(corner - vec2(10, 9), corner + kBar + vec2(62, 9), play::kLightShade);
  Display::fill(corner, corner + kBar, kEmpty, 3);
  if (*status.gauge > 0)
    Display::fill(corner, corner + kBar * vec2(*status.gauge, 1), *status.gauge < 1 ? kFilling : kOrange, 3);
  for (std::uint32_t i = 0; i < PDK_KR_BOOSTER_SLOTS; ++i)
    Display::dot(corner + vec2(kBar.x + 19, kBar.y / 2) + vec2(24 * i, 0), 9, i < status.boosters ? kOrange : kEmpty);
}

/// As on a compass whose top is straight ahead.
void Hud::point_to_gate(Display& display, std::uint32_t gate) const {
  const Racer& player = race_.player();
  const vec3 way = player.track().middle_of_gate(gate) - player.status().pose.position;
  const float angle = angle_between(player.presentation().camera.forward, way);
  const vec2 centre(display.size().x / 2, 172), on_screen(-std::sin(angle), -std::cos(angle));
  const std::string message =
      fmt::format("MISSED A GATE, {:.0f} m BACK: GO THERE, OR PRESS R", glm::length(way) / player.track().metre());
  const vec2 half_plate(display.width_of(message, 22) / 2 + 12, 18);
  Display::fill(vec2(centre.x, 102) - half_plate, vec2(centre.x, 102) + half_plate);
  display.write({centre.x, 90}, 22, message, play::kRed, 0.5F);
  Display::dot(centre, 38, play::kShade);
  Display::line(centre - 28.0F * on_screen, centre + 6.0F * on_screen, 9, kYellow);
  Display::arrow_head(centre + 32.0F * on_screen, on_screen, 28, kYellow);
}

void Hud::draw_message(Display& display, const BestLaps& best_laps) const {
  const Racer& player = race_.player();
  const Status& status = player.status();
  const int now = status.clock.now;
  const vec2 middle(display.size().x / 2, 90);
  if (const pdk_sk_state state = status.skate_state.value_or(PDK_SK_AIR); state != PDK_SK_AIR && state != PDK_SK_GROUND)
    display.write(middle + vec2(0, -60), 40, std::string(name_of(state)),
                  state == PDK_SK_WIPEOUT ? play::kRed : kYellow, 0.5F);
  if (!player.has_course() || player.has_finished()) return;
  if (now >= -3000 && now < 700)
    return display.write(middle, 96, now < 0 ? std::to_string((999 - now) / 1000) : "GO!", now < 0 ? kWhite : kYellow,
                         0.5F);
  if (now < 0) return display.write(middle, 20, title_, kWhite, 0.5F);
  if (const std::optional<std::uint32_t> gate = player.missed_gate()) return point_to_gate(display, *gate);
  if (status.is_wrong_way) return display.write(middle, 48, "WRONG WAY", play::kRed, 0.5F);
  if (status.race.lap < 2 || player.lap_seconds() >= 2) return;
  if (status.race.lap == status.race.laps) display.write(middle, 48, "FINAL LAP", kYellow, 0.5F);
  if (best_laps.has_new_record()) display.write(middle + vec2(0, 52), 28, kNewRecord, kWhite, 0.5F);
}

void Hud::draw(Display& display, const BestLaps& best_laps) const {
  if (race_.player().has_course()) draw_times(display, best_laps);
  std::vector<std::pair<vec3, raster::Color>> marks;
  for (std::size_t i = race_.size(); i-- > 0;) marks.emplace_back(race_[i].status().pose.position, color_of(i));
  minimap_.draw({display.size().x - 164, 66}, 150, marks);
  draw_speed(display);
  draw_boosters(display);
  draw_message(display, best_laps);

  const char* driver = race_.is_replay() ? "Replay      " : race_.autopilot ? "Autopilot (P)      " : "";
  const char* keys =
      skates() ? "Up: push    Space: hold, let go to jump    Shift: flip in the air    F: trick from a darkslide"
               : "Arrows: drive    Shift: drift    Space: boost";
  display.write({16, display.size().y - 22}, 13,
                fmt::format("{}{}    R: respawn    Esc: pause and all keys", driver, keys));
}

void Hud::draw_legend(Display& display, float left) const {
  const pdk_scene* scene = race_.player().track().scene();
  std::set<std::string> names;
  for (std::uint32_t i = 0; i < pdk_count(scene, PDK_VERDICTS); ++i) {
    if (const pdk_verdict& verdict = *pdk_verdict_at(scene, i); verdict.tag != 0)
      names.insert(pdk_class_name(scene, verdict.material_class));
  }
  vec2 at(left + 10, 134);
  Display::fill(at - vec2(10, 8), at + vec2(100, 20 * names.size() + 4), play::kLightShade);
  for (const std::string& name : names) {
    Display::fill(at, at + 16.0F, packed(legend_color(name)), 3);
    display.write(at + vec2(24, 0), 16, name);
    at.y += 20;
  }
}

float Hud::draw_results(Display& display, const BestLaps& best_laps) const {
  const vec2 corner(display.size().x / 2 - 200, 40);
  const float bottom = corner.y + 92 + 22 * static_cast<float>(race_.size());
  const bool has_laps = race_.player().status().race.laps > 1;
  const auto row = [&](float y, const std::array<std::string, 4>& cells, raster::Color color) {
    for (int i = 0; i < 4; ++i)
      display.write({corner.x + std::array{20.0F, 96.0F, 210.0F, 310.0F}[i], y}, 16, cells[i], color);
  };
  if (best_laps.has_new_record()) display.write(corner + vec2(200, -32), 24, kNewRecord, kWhite, 0.5F);
  Display::fill(corner, {corner.x + 400, bottom});
  display.write(corner + vec2(200, 10), 40, race_.size() > 1 ? ordinal(race_.place_of(0)) + " place" : "Finished",
                kYellow, 0.5F);
  row(corner.y + 60, {"Place", "Racer", "Time", has_laps ? "Best lap" : ""}, kGrey);
  for (std::size_t i = 0; i < race_.size(); ++i) {
    const Racer& racer = race_[i];
    const float y = corner.y + 62 + 22 * static_cast<float>(race_.place_of(i));
    Display::dot({corner.x + 82, y + 8}, 5, color_of(i));
    row(y,
        {ordinal(race_.place_of(i)), std::string(i == 0 ? "You" : paint_of_opponent(lineup_, i).name),
         racer.has_finished() ? time_text(racer.race_seconds()) : "racing",
         racer.lap_times().empty() || !has_laps ? "" : time_text(std::ranges::min(racer.lap_times()))},
        i == 0 ? kYellow : kWhite);
  }
  return bottom;
}

void Hud::draw_keys(Display& display, float top) const {
  using Line = std::pair<const char*, const char*>;
  std::vector<Line> keys{{"Arrows", "Drive"}, {"Shift", "Drift"}, {"Space", "Boost"}};
  if (skates()) keys = {{"Arrows", "Skate"}, {"Space", "Jump"}, {"Shift", "Flip"}, {"F", "Trick"}};
  keys.insert(keys.end(), {{"R", "Respawn"},
                           {"P", "Autopilot"},
                           {"Enter", "Resume"},
                           {"Esc", "Quit"},
                           {"V", "From above"},
                           {"H", "HUD"},
                           {"G", "Ghost"},
                           {"C", "Classes"},
                           {"F7", "Music"},
                           {"F8", "Effects"},
                           {"F11", "Full screen"},
                           {"F12", "Screenshot"},
                           {"X", "Wireframe"},
                           {"B", "Box and rays"},
                           {"M", "Motion vectors"},
                           {"T", "Telemetry"},
                           {"E", "Parameters"}});
  constexpr std::size_t kRows = 7;
  const vec2 corner(display.size().x / 2 - 270, top);
  Display::fill(corner, corner + vec2(540, 22 + 20 * kRows));
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const vec2 at = corner + vec2(16, 12) + vec2(172, 20) * vec2(glm::uvec2(i / kRows, i % kRows));
    display.write(at, 16, keys[i].first, kYellow);
    display.write(at + vec2(58, 0), 16, keys[i].second);
  }
}

}  // namespace paddock::drive
