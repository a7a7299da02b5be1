#include "demo/circuit.h"

#include <algorithm>
#include <span>

#include "demo/textures.h"

namespace paddock::demo {
namespace {

/// x, height, z, and the bank in degrees.
// clang-format off
constexpr std::array<vec4, 16> kMainPoints{{
    {340, 10, -140, 0},  {430, 10, -140, 0},  {520, 11, -150, 5},   {580, 14, -200, 17},
    {584, 14, -275, 17}, {532, 12, -322, 5},  {460, 14, -332, 0},   {412, 23, -380, 0},
    {366, 28, -440, 0},  {290, 16, -470, 0},  {222, 10, -440, 0},   {150, 10, -410, 0},
    {112, 10, -330, 0},  {122, 10, -232, 0},  {180, 10, -166, 0},   {262, 10, -141, 0}}};
// The first and last only steer the curve's ends. It lies a little lower, so that it passes under the main road.
constexpr std::array<vec4, 7> kShortcutPoints{{
    {270, 9.9, -490, 0}, {222, 9.9, -440, 0}, {204, 9.9, -376, 0}, {208, 9.9, -296, 0},
    {212, 9.9, -206, 0}, {262, 9.9, -141, 0}, {350, 9.9, -130, 0}}};
// clang-format on

vec4 catmull_rom(std::span<const vec4, 4> p, float t) {
  return 0.5F * (2.0F * p[1] +
                 t * (p[2] - p[0] +
                      t * (2.0F * p[0] - 5.0F * p[1] + 4.0F * p[2] - p[3] + t * (3.0F * (p[1] - p[2]) + p[3] - p[0]))));
}

/// Through all of `points` but the first and last.
Road lay_road(std::span<const vec4> points, float half_width) {
  Road road;
  const std::size_t legs = points.size() - 3;
  for (std::size_t i = 0; i <= legs * Circuit::kStationsPerLeg; ++i) {
    const std::size_t leg = std::min(i / Circuit::kStationsPerLeg, legs - 1);
    const float t = static_cast<float>(i - leg * Circuit::kStationsPerLeg) / Circuit::kStationsPerLeg;
    const auto window = points.subspan(leg).first<4>();
    const vec4 here = catmull_rom(window, t);
    const vec3 forward = glm::normalize(vec3(catmull_rom(window, t + 0.01F) - catmull_rom(window, t - 0.01F)));
    const vec3 left = glm::normalize(glm::cross(kUp, forward));
    const float bank = glm::radians(std::max(here.w, 0.0F));
    const vec3 position(here.x, std::max(here.y, points[1].y), here.z);
    road.push_back({{position, forward, glm::cross(forward, left) * std::cos(bank) + left * std::sin(bank)},
                    half_width,
                    road.empty() ? 0 : road.back().distance + glm::distance(road.back().position, position)});
  }
  return road;
}

float distance_to_edge(const Station& station, vec2 place) {
  return glm::distance(plan(station.position), place) - station.half_width;
}

/// Just under the road's own plane.
float height_beside(const Station& station, vec2 place) {
  const vec2 offset = place - plan(station.position);
  const float reach = station.half_width + 6;
  const vec2 limited = glm::length(offset) > reach ? glm::normalize(offset) * reach : offset;
  return station.position.y - glm::dot(plan(station.up), limited) / station.up.y - 0.7F;
}

}  // namespace

const Station& nearest_station(const Road& road, vec2 place) {
  return *std::ranges::min_element(road, {}, [&](const Station& station) {
    const vec2 offset = plan(station.position) - place;
    return glm::dot(offset, offset);
  });
}

Circuit::Circuit() : shortcut_(lay_road(kShortcutPoints, 6)) {
  std::vector<vec4> ring{kMainPoints.back()};
  ring.insert(ring.end(), kMainPoints.begin(), kMainPoints.end());
  ring.insert(ring.end(), {kMainPoints[0], kMainPoints[1]});
  main_road_ = lay_road(ring, 11);
  static_cast<Pose&>(main_road_.back()) = main_road_.front();
}

float Circuit::distance_to_road(vec2 place) const {
  return std::min(distance_to_edge(nearest_station(main_road_, place), place),
                  distance_to_edge(nearest_station(shortcut_, place), place));
}

float Circuit::lake_depth(vec2 place) {
  return 1 - glm::smoothstep(0.55F, 1.0F, glm::length((place - vec2(250, -290)) / vec2(105, 62)));
}

float Circuit::ground_height(vec2 place) const {
  const vec2 positive = place - kLow;
  const vec2 from_middle = glm::abs(2.0F * positive / (kHigh - kLow) - 1.0F);
  const float rim = glm::smoothstep(0.68F, 1.0F, std::max(from_middle.x, from_middle.y));
  const float hill = 1 - glm::smoothstep(0.0F, 130.0F, glm::distance(place, vec2(385, -440)));
  float height =
      9 + 5 * noise(positive / 60.0F, 64, 20) + 20 * hill + rim * (14 + 52 * noise(positive / 48.0F, 64, 21));
  for (const Road* road : {&shortcut_, &main_road_}) {
    const Station& station = nearest_station(*road, place);
    height =
        glm::mix(height_beside(station, place), height, glm::smoothstep(9.0F, 48.0F, distance_to_edge(station, place)));
  }
  return glm::mix(height, 3.0F, lake_depth(place));
}

}  // namespace paddock::demo
