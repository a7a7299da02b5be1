#include "paddock/report/map_overlay.h"

#include <fmt/core.h>

#include <algorithm>

#include "paddock/audit/gates.h"
#include "paddock/report/html.h"

namespace paddock::report {
namespace {

constexpr float kPinSpacing = 28;

Json placed_at(vec2 pixel) { return {{"x", fmt::format("{:.1f}", pixel.x)}, {"y", fmt::format("{:.1f}", pixel.y)}}; }

bool has_room(vec2 place, std::span<const vec2> taken, float spacing) {
  return std::ranges::none_of(taken, [&](vec2 other) { return glm::distance(place, other) < spacing; });
}

/// The first free place on a spiral around `wanted`.
vec2 free_place(vec2 wanted, std::span<const vec2> taken) {
  constexpr std::size_t kMostPinsApart = 400;
  constexpr float kGoldenAngle = 2.39996F;
  for (int step = 0; step < 20'000 && taken.size() < kMostPinsApart; ++step) {
    const float angle = kGoldenAngle * static_cast<float>(step), radius = 8 * std::sqrt(static_cast<float>(step));
    const vec2 place = glm::clamp(wanted + radius * vec2(std::cos(angle), std::sin(angle)), kPinSpacing / 2,
                                  kMapSize - kPinSpacing / 2);
    if (has_room(place, taken, kPinSpacing)) return place;
  }
  return wanted;
}

}  // namespace

Json course_overlay(const Course& course, const MapFrame& frame) {
  const auto point = [&](vec3 position) {
    return fmt::format("{:.1f},{:.1f} ", frame.pixel_of(position).x, frame.pixel_of(position).y);
  };
  std::string route;
  Json gates = Json::array();
  std::vector<vec2> numbered;
  for (const Section& section : course.sections) {
    route += "M";
    for (const Pose& pose : section.line) route += point(pose.position);
    std::string outline;
    for (const Triangle& facet : section.gate)
      outline += fmt::format("M{}{}{}Z", point(facet[0]), point(facet[1]), point(facet[2]));
    // On the whole map, only the numbers that have room are shown.
    const vec2 place = frame.pixel_of(middle_of_gate(section));
    const bool is_minor = !has_room(place, numbered, kPinSpacing);
    if (!is_minor) numbered.push_back(place);
    Json gate = placed_at(place);
    gate.update({{"number", gate_label(course, gates.size())}, {"outline", outline}, {"is_minor", is_minor}});
    gates.push_back(std::move(gate));
  }
  const Pose& pole = course.grid.empty() ? course.sections[0].line[0] : course.grid[0];
  Json start = placed_at(frame.pixel_of(pole.position));
  start.update({{"degrees", std::lround(glm::degrees(std::atan2(pole.forward.z, pole.forward.x)))},
                {"color", css_color("start")}});
  return {{"route", route},
          {"gates", gates},
          {"start", start},
          {"route_color", css_color("route")},
          {"gate_color", css_color("gate")}};
}

Json pins_overlay(std::span<const Finding> findings, const MapFrame& frame) {
  Json pins = Json::array();
  std::vector<vec2> taken;
  for (const Finding& finding : findings) {
    const vec2 from = glm::clamp(frame.pixel_of(finding.position), 0.0F, float{kMapSize}),
               place = free_place(from, taken);
    taken.push_back(place);
    Json pin = placed_at(place);
    pin.update({{"number", taken.size()},
                {"severity", name_of(finding.severity)},
                {"message", finding.message},
                {"from_x", tidy(from.x)},
                {"from_y", tidy(from.y)},
                {"share_x", tidy(place.x / kMapSize)},
                {"share_y", tidy(place.y / kMapSize)}});
    pins.push_back(std::move(pin));
  }
  return pins;
}

}  // namespace paddock::report
