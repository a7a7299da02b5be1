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

Hud::Hud(const pdk::Pack& pack, const Lineup& lineup, const Race& race)
    : lineup_(lineup), race_(race), minimap_(pack, race.player().track()) {
  gauge_ = gauge_in(files_for(pack, race));
}

raster::Color Hud::color_of(std::size_t racer) const {
  return packed(racer == 0 ? lineup_.paint.value_or(kPaints.back().color) : paint_of_opponent(lineup_, racer).color);
}

void Hud::draw_times(Display& display, const Ghost& ghost) const {
  const Racer& player = race_.player();
  const pdk_race& progress = player.status().race;
  Display::fill({14, 14}, {164, ghost.lap_seconds() ? 118 : 98}, 0x90201410);
  display.write({24, 20}, 28, fmt::format("LAP {}/{}", std::max(progress.lap, 1U), progress.laps), kYellow);
  float y = 54;
  for (const auto& [name, seconds] : {std::pair("Time", std::optional(player.race_seconds())),
                                      {"Lap", player.lap_seconds()},
                                      {"Best", ghost.lap_seconds()}}) {
    if (!seconds) continue;
    display.write({24, y}, 16, name, kGrey);
    display.write({92, y}, 16, time_text(*seconds));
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
  Display::fill(corner, corner + vec2(150, 84), 0x90201410);
  display.write(corner + vec2(96, 4), 44, fmt::format("{:.0f}", 3.6F * speed / player.track().metre()),
                status.is_boosting ? 0xFF2090FF : kYellow, 1);
  display.write(corner + vec2(102, 27), 16, "km/h", kGrey);
  const char* ground = pdk_class_name(player.track().scene(), status.ground_class);
  display.write(corner + vec2(140, 62), 16, ground ? ground : "air", kWhite, 1);
  for (std::uint32_t i = 0; i < std::min(status.boosters, 3U); ++i)
    Display::dot(corner + vec2(17 + 16 * i, 70), 5, 0xFF2090FF);
  Display::fill(corner + vec2(10, 52), corner + vec2(10 + 130 * share, 57), kWhite, 2);
  if (gauge_.empty()) return;
  const play::BlobPicture& frame = gauge_[std::min(static_cast<std::size_t>(8 * share), gauge_.size() - 1)];
  const vec2 size = frame.size * std::min(130 / frame.size.x, 70 / frame.size.y);
  Display::picture(corner + vec2(75 - size.x / 2, -4 - size.y), corner + vec2(75 + size.x / 2, -4), frame.texture);
}

void Hud::draw_message(Display& display) const {
  const Racer& player = race_.player();
  const Status& status = player.status();
  const int now = status.clock.now;
  const vec2 middle(display.size().x / 2, 90);
  if (!player.has_course() || player.has_finished()) return;
  if (now >= -3000 && now < 700)
    return display.write(middle, 96, now < 0 ? std::to_string((999 - now) / 1000) : "GO!", now < 0 ? kWhite : kYellow,
                         0.5F);
  if (now < 0) return display.write(middle, 20, short_name(player.track().id()), kWhite, 0.5F);
  if (status.is_wrong_way) return display.write(middle, 48, "WRONG WAY", play::kRed, 0.5F);
  if (player.has_missed_a_gate()) return display.write(middle, 32, "OFF THE COURSE: PRESS R", play::kRed, 0.5F);
  if (status.race.lap > 1 && status.race.lap == status.race.laps && player.lap_seconds() < 2)
    display.write(middle, 48, "FINAL LAP", kYellow, 0.5F);
}

void Hud::draw(Display& display, const Ghost& ghost) const {
  if (race_.player().has_course()) draw_times(display, ghost);
  std::vector<std::pair<vec3, raster::Color>> marks;
  for (std::size_t i = race_.size(); i-- > 0;) marks.emplace_back(race_[i].status().pose.position, color_of(i));
  minimap_.draw({display.size().x - 164, 66}, 150, marks);
  draw_speed(display);
  draw_message(display);
  const char* driver = race_.is_replay() ? "Replay      " : race_.autopilot ? "Autopilot (P)      " : "";
  display.write(
      {16, display.size().y - 22}, 13,
      fmt::format("{}Arrows: drive    Shift: drift    Space: boost    R: respawn    Enter: pause and all keys",
                  driver));
}

void Hud::draw_legend(Display& display, float left) const {
  const pdk_scene* scene = race_.player().track().scene();
  std::set<std::string> names;
  for (std::uint32_t i = 0; i < pdk_count(scene, PDK_VERDICTS); ++i) {
    if (const pdk_verdict& verdict = *pdk_verdict_at(scene, i); verdict.tag != 0)
      names.insert(pdk_class_name(scene, verdict.material_class));
  }
  vec2 at(left + 10, 134);
  Display::fill(at - vec2(10, 8), at + vec2(100, 20 * names.size() + 4), 0x90201410);
  for (const std::string& name : names) {
    Display::fill(at, at + 16.0F, packed(legend_color(name)), 3);
    display.write(at + vec2(24, 0), 16, name);
    at.y += 20;
  }
}

float Hud::draw_results(Display& display) const {
  const vec2 corner(display.size().x / 2 - 200, 40);
  const float bottom = corner.y + 92 + 22 * static_cast<float>(race_.size());
  const auto row = [&](float y, const std::array<std::string, 4>& cells, raster::Color color) {
    for (int i = 0; i < 4; ++i)
      display.write({corner.x + std::array{20.0F, 96.0F, 210.0F, 310.0F}[i], y}, 16, cells[i], color);
  };
  Display::fill(corner, {corner.x + 400, bottom});
  display.write(corner + vec2(200, 10), 40, race_.size() > 1 ? ordinal(race_.place_of(0)) + " place" : "Finished",
                kYellow, 0.5F);
  row(corner.y + 60, {"Place", "Racer", "Time", "Best lap"}, kGrey);
  for (std::size_t i = 0; i < race_.size(); ++i) {
    const Racer& racer = race_[i];
    const float y = corner.y + 62 + 22 * static_cast<float>(race_.place_of(i));
    Display::dot({corner.x + 82, y + 8}, 5, color_of(i));
    row(y,
        {ordinal(race_.place_of(i)), std::string(i == 0 ? "You" : paint_of_opponent(lineup_, i).name),
         racer.has_finished() ? time_text(racer.race_seconds()) : "racing",
         racer.lap_times().empty() ? "" : time_text(std::ranges::min(racer.lap_times()))},
        i == 0 ? kYellow : kWhite);
  }
  return bottom;
}

void Hud::draw_keys(Display& display, float top) {
  constexpr std::array<std::pair<const char*, const char*>, 18> kKeys{{{"Arrows", "Drive"},
                                                                       {"Shift", "Drift"},
                                                                       {"Space", "Boost"},
                                                                       {"R", "Respawn"},
                                                                       {"P", "Autopilot"},
                                                                       {"Esc", "Quit"},
                                                                       {"V", "From above"},
                                                                       {"H", "HUD"},
                                                                       {"G", "Ghost"},
                                                                       {"C", "Classes"},
                                                                       {"F11", "Full screen"},
                                                                       {"F12", "Screenshot"},
                                                                       {"X", "Wireframe"},
                                                                       {"B", "Box and rays"},
                                                                       {"M", "Motion vectors"},
                                                                       {"T", "Telemetry"},
                                                                       {"E", "Parameters"},
                                                                       {"Enter", "Pause"}}};
  const vec2 corner(display.size().x / 2 - 270, top);
  Display::fill(corner, corner + vec2(540, 142));
  for (std::size_t i = 0; i < kKeys.size(); ++i) {
    const vec2 at = corner + vec2(16, 12) + vec2(172, 20) * vec2(glm::uvec2(i / 6, i % 6));
    display.write(at, 16, kKeys[i].first, kYellow);
    display.write(at + vec2(58, 0), 16, kKeys[i].second);
  }
}

}  // namespace paddock::drive
