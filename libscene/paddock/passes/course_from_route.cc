#include "paddock/passes/course_from_route.h"

#include <algorithm>

#include "paddock/base/error.h"
#include "paddock/passes/route.h"

namespace paddock {
namespace {

/// A line through points, along which places are given by their distance from its start.
class Polyline {
 public:
  explicit Polyline(std::span<const vec3> points) {
    for (const vec3 point : points) {
      if (!points_.empty() && point == points_.back()) continue;
      distances_.push_back(points_.empty() ? 0 : length() + glm::distance(point, points_.back()));
      points_.push_back(point);
    }
  }

  float length() const { return distances_.back(); }

  vec3 at(float distance) const {
    const auto after = std::clamp<std::size_t>(std::ranges::upper_bound(distances_, distance) - distances_.begin(), 1,
                                               points_.size() - 1);
    return glm::mix(points_[after - 1], points_[after],
                    saturate((distance - distances_[after - 1]) / (distances_[after] - distances_[after - 1])));
  }

  /// Both ends, and the corners between them.
  std::vector<vec3> between(float from, float to) const {
    std::vector<vec3> part{at(from)};
    for (auto next = std::ranges::upper_bound(distances_, from); next != distances_.end() && *next < to; ++next)
      part.push_back(points_[next - distances_.begin()]);
    part.push_back(at(to));
    return part;
  }

 private:
  std::vector<vec3> points_;
  std::vector<float> distances_;
};

/// Ground a little above the point wins over ground far below it, which wins over a roof. Heights may be left at 0.
std::optional<float> ground_for(const HeightMap& ground, vec3 point, float near) {
  const std::optional<float> under = ground.highest(point, near, limits::kCoordinate);
  return under ? under : ground.highest(point, limits::kCoordinate, 0);
}

std::vector<Triangle> gate_across(vec3 foot, vec3 normal, float half_width) {
  const vec3 side = glm::cross(kUp, normal) * half_width;
  const vec3 low = foot - kUp * (half_width / 4), high = foot + kUp * (half_width / 2);
  return {{low - side, low + side, high + side}, {low - side, high + side, high - side}};
}

}  // namespace

Course course_along(std::span<const vec3> points, bool open, const HeightMap* ground) {
  constexpr std::size_t kStretches = 24;
  std::vector<vec3> path(points.begin(), points.end());
  if (!open) path.push_back(path.front());
  const float near = Polyline(path).length() / 400;
  if (!(near > 0)) throw Error("the route has no length");
  std::size_t grounded = 0;
  const auto put_down = [&](vec3& point) {
    const std::optional<float> height = ground ? ground_for(*ground, point, near) : point.y;
    grounded += height ? 1 : 0;
    point.y = height.value_or(point.y);
  };
  std::ranges::for_each(path, put_down);
  if (2 * grounded <= path.size()) {
    throw Error(fmt::format(
        "only {} of the route's points are over ground; they must be in the exported axes, with y up, and units",
        grounded));
  }

  const Polyline line(path);
  const float spacing = line.length() / kStretches;
  Course course{.laps = open ? std::optional(1) : std::nullopt};
  for (std::size_t i = 0; i < kStretches + (open ? 1 : 0); ++i) {
    const float place = spacing * static_cast<float>(i);
    // The mean of the ways in and out, so that a gate at a corner is square to both.
    const float before = place - spacing / 16 + (i == 0 && !open ? line.length() : 0);
    const vec3 normal = normalize_or((line.at(place + spacing / 16) - line.at(before)) * vec3(1, 0, 1), {0, 0, 1});
    std::vector<vec3> leg = line.between(place, place + spacing);
    put_down(leg.front());
    put_down(leg.back());
    course.sections.push_back({.gate = gate_across(leg.front(), normal, spacing / 2),
                               .normal = normal,
                               .line = line_through(leg, normal),
                               .next = {static_cast<Index>(i + 1)}});
  }
  course.sections.back().next = {0};
  if (open) course.finish = kStretches;
  return course;
}

}  // namespace paddock
