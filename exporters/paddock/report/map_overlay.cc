#include "paddock/report/map_overlay.h"

#include <fmt/core.h>

#include "paddock/report/html.h"

namespace paddock::report {
namespace {

std::string course_svg(const Course& course, const MapFrame& frame) {
  const auto point = [&](vec3 position) {
    return fmt::format("{:.1f},{:.1f} ", frame.pixel_of(position).x, frame.pixel_of(position).y);
  };
  std::string route, gates;
  for (std::size_t i = 0; i < course.sections.size(); ++i) {
    route += "M";
    for (const Pose& pose : course.sections[i].line) route += point(pose.position);
    std::string outline;
    for (const Triangle& facet : course.sections[i].gate)
      outline += fmt::format("M{}{}{}Z", point(facet[0]), point(facet[1]), point(facet[2]));
    gates += fmt::format(R"(<path d="{}"><title>Gate {}</title></path>)", outline, i);
  }
  const Pose& start = course.grid.empty() ? course.sections[0].line[0] : course.grid[0];
  return fmt::format(
      R"svg(<path class="route" d="{}" stroke="{}"/><g class="gates" stroke="{}">{}</g><path class="start" d="M16,0 -9,11 -4,0 -9,-11Z" fill="{}" transform="translate({}) rotate({:.0f})"><title>Start</title></path>)svg",
      route, css_color("route"), css_color("gate"), gates, css_color("start"), point(start.position),
      glm::degrees(std::atan2(start.forward.z, start.forward.x)));
}

}  // namespace

std::string map_overlay(const Scene& scene, std::span<const Finding> findings, const MapFrame& frame) {
  std::string svg =
      fmt::format(R"(<svg viewBox="0 0 {0} {0}">{1})", kMapSize, scene.course ? course_svg(*scene.course, frame) : "");
  for (std::size_t i = findings.size(); i-- > 0;) {
    const vec2 at = glm::clamp(frame.pixel_of(findings[i].position), vec2(14), vec2(kMapSize - 14));
    svg += fmt::format(
        R"svg(<a href="#finding-{0}" class="pin {1}" transform="translate({2:.0f},{3:.0f})"><title>{4}</title><circle r="13"/><text y="5">{0}</text></a>)svg",
        i + 1, name_of(findings[i].severity), at.x, at.y, escaped(findings[i].message));
  }
  return svg + "</svg>";
}

}  // namespace paddock::report
