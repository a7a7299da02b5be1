#include "drive/hud.h"

#include <fmt/core.h>
#include <stb_easy_font.h>

#include <algorithm>
#include <set>

#include "paddock/render/stage.h"
#include "paddock/text/palette.h"

namespace paddock::drive {
namespace {

constexpr raster::Color kWhite = 0xFFFFFFFF, kYellow = 0xFF3FD2FF, kShade = 0xA0181008;

/// On a dark plate. `anchor` is 0 to start at `at`, and 1 to end there.
void write(raster::Painter& painter, glm::ivec2 at, int scale, std::string text, raster::Color color = kWhite,
           int anchor = 0) {
  std::ranges::replace_if(
      text, [](char c) { return c < ' ' || c > '~'; }, '?');
  const int width = stb_easy_font_width(text.data()) * scale;
  at.x -= width * anchor;
  painter.rectangle(at - 2 * scale, at + glm::ivec2(width + scale, 10 * scale), kShade);
  std::vector<std::array<vec4, 4>> quads(text.size() * 16);
  quads.resize(
      stb_easy_font_print(0, 0, text.data(), nullptr, quads.data(), static_cast<int>(quads.size() * sizeof quads[0])));
  for (const auto& quad : quads)
    painter.rectangle(at + glm::ivec2(vec2(quad[0])) * scale, at + glm::ivec2(vec2(quad[2])) * scale, color);
}

void draw_legend(raster::Painter& painter, const pdk_scene* scene) {
  std::set<std::string> names;
  for (std::uint32_t i = 0; i < pdk_count(scene, PDK_VERDICTS); ++i) {
    if (const pdk_verdict& verdict = *pdk_verdict_at(scene, i); verdict.tag != 0)
      names.insert(pdk_class_name(scene, verdict.material_class));
  }
  int y = 110;
  for (const std::string& name : names) {
    painter.rectangle({14, y - 4}, {36, y + 20}, packed(legend_color(name)));
    write(painter, {40, y}, 2, name);
    y += 24;
  }
}

}  // namespace

void draw_hud(raster::Canvas& canvas, const Racer& racer, bool legend) {
  raster::Painter painter(canvas);
  const pdk_race& race = racer.status().race;
  if (racer.has_course()) {
    write(painter, {20, 20}, 3,
          race.finished != 0 ? "FINISHED" : fmt::format("LAP {}/{}", std::max(race.lap, 1U), race.laps), kYellow);
    write(painter, {20, 58}, 3, fmt::format("{:.2f}", racer.lap_seconds()));
    if (!racer.lap_times().empty())
      write(painter, {canvas.width - 16, 18}, 2, fmt::format("BEST {:.2f}", std::ranges::min(racer.lap_times())),
            kWhite, 1);
    if (racer.status().is_wrong_way) write(painter, {canvas.width / 2 - 110, 90}, 4, "WRONG WAY", kYellow);
  }
  const char* ground = pdk_class_name(racer.track().scene(), racer.status().ground_class);
  write(painter, {canvas.width - 16, canvas.height - 80}, 2, ground ? ground : "air", kWhite, 1);
  write(painter, {canvas.width - 18, canvas.height - 48}, 3,
        fmt::format("{:.0f} km/h", 3.6F * std::abs(racer.status().speed() / racer.track().metre())), kYellow, 1);
  write(painter, {16, canvas.height - 24}, 1,
        "Arrows or WASD: drive    V: view    C: classes    R: respawn    P: autopilot    Esc: quit");
  if (legend) draw_legend(painter, racer.track().scene());
}

}  // namespace paddock::drive
