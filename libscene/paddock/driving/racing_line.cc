#include "paddock/driving/racing_line.h"

#include <algorithm>

namespace paddock::drive {
namespace {

/// Fills each leap with points, so that they are evenly spaced.
std::vector<Waypoint> with_flights(const std::vector<Waypoint>& planned, float metre) {
  std::vector<Waypoint> path;
  for (const Waypoint& waypoint : planned) {
    const Waypoint before = path.empty() ? waypoint : path.back();
    const float length = glm::length(level(waypoint.ground.point - before.ground.point));
    const int steps = waypoint.arrival == Arrival::leaping ? static_cast<int>(length / (1.7F * metre)) : 0;
    for (int step = 1; step < steps; ++step) {
      path.push_back(waypoint);
      path.back().ground.point =
          glm::mix(before.ground.point, waypoint.ground.point, static_cast<float>(step) / static_cast<float>(steps));
      path.back().gate = 2 * step < steps ? before.gate : waypoint.gate;
    }
    path.push_back(waypoint);
  }
  return path;
}

/// Lowers the curvature, on long stretches first, by moving points only to where there is as much room.
class Smoother {
 public:
  Smoother(std::vector<Waypoint>& path, const GroundProbe& probe, float metre)
      : path_(path), probe_(probe), metre_(metre) {
    for (const Waypoint& waypoint : path) {
      float& room = rooms_.emplace_back(0);
      for (const float radius : {3.0F, 2.0F, 1.2F}) {
        if (room == 0 && probe.is_clear(waypoint.ground, radius * metre)) room = radius * metre;
      }
    }
  }

  void run() {
    for (const std::size_t stride : {1, 12, 8, 5, 3, 2, 1}) {
      for (int pass = 0; pass < 8; ++pass) {
        std::vector<vec3> shifts(path_.size(), vec3(0));
        for (std::size_t i = 1; i + 1 < path_.size(); ++i) shifts[i] = shift_for(i, stride);
        for (std::size_t i = 1; i + 1 < path_.size(); ++i) {
          if (!try_shift(i, shifts[i])) try_shift(i, shifts[i] / 3.0F);
        }
      }
    }
  }

 private:
  vec3 shift_for(std::size_t i, std::size_t stride) const {
    stride = std::min({stride, i / 2, (path_.size() - 1 - i) / 2});
    const auto pair = [&](std::size_t apart) {
      return level(path_[i - apart].ground.point + path_[i + apart].ground.point - 2.0F * path_[i].ground.point);
    };
    const vec3 shift = stride <= 1 ? pair(1) / 4.0F : (4.0F * pair(stride) - pair(2 * stride)) / 14.0F;
    return shift * std::min(1.0F, metre_ / std::max(glm::length(shift), 1e-9F));
  }

  bool try_shift(std::size_t i, vec3 shift) {
    Waypoint& waypoint = path_[i];
    const Ground& old = waypoint.ground;
    if (glm::length(shift) < 0.005F * metre_ || waypoint.arrival != Arrival::driving ||
        path_[i + 1].arrival == Arrival::leaping)
      return true;
    const std::optional<Ground> ground = probe_.below(old.point + shift + kUp * metre_, 2 * metre_);
    if (!ground || ground->surface.resets || ground->surface.drag > old.surface.drag ||
        (ground->surface.jumps && !old.surface.jumps))
      return false;
    if (rooms_[i] > 0
            ? !probe_.is_clear(*ground, rooms_[i])
            : probe_.is_blocked(path_[i - 1].ground.point, ground->point) || glm::length(shift) > 0.4F * metre_)
      return false;
    const std::uint32_t gate = path_[std::min(i + 3, path_.size() - 1)].gate;
    if (gate != path_[i - std::min<std::size_t>(i, 3)].gate && !probe_.is_well_inside(gate, ground->point) &&
        (probe_.is_well_inside(gate, old.point) || glm::length(shift) > 0.1F * metre_))
      return false;
    waypoint.ground = *ground;
    return true;
  }

  std::vector<Waypoint>& path_;
  const GroundProbe& probe_;
  float metre_;
  std::vector<float> rooms_;
};

float speed_for_radius(const Vehicle& vehicle, float radius, float top_speed) {
  float slow = 0, fast = 2 * top_speed;
  for (int halving = 0; halving < 10; ++halving) {
    const float middle = (slow + fast) / 2;
    (vehicle.turning_radius(middle) <= radius ? slow : fast) = middle;
  }
  return slow;
}

/// As fast as each bend allows, and as braking for what follows does.
void set_speeds(const std::vector<Waypoint>& path, const Vehicle& vehicle, RacingLine& line) {
  constexpr std::size_t kHalfBend = 6, kRunUp = 40;
  const Abilities can = vehicle.abilities();
  std::vector<RacingLine::Point>& points = line.points;
  points.back().speed = line.end == Plan::End::no_way_on ? 0 : can.top_speed;
  std::size_t next_leap = SIZE_MAX;
  for (std::size_t i = points.size() - 1; i-- > 0;) {
    RacingLine::Point& point = points[i];
    const vec3 before = point.position - points[i - std::min(i, kHalfBend)].position;
    const vec3 after = points[std::min(i + kHalfBend, points.size() - 1)].position - point.position;
    const float radius = glm::length(level(before + after)) / 2 / (std::abs(angle_between(before, after)) + 1e-4F);
    float limit = speed_for_radius(vehicle, radius, can.top_speed) * std::sqrt(point.grip);
    if (path[i].is_tight) limit = std::min(limit, std::max(0.5F * can.top_speed, 12 * can.metre));
    if (path[i + 1].arrival == Arrival::dropping) limit = std::min(limit, 18 * can.metre);
    const float braking =
        std::sqrt(points[i + 1].speed * points[i + 1].speed +
                  2 * can.braking * std::sqrt(point.grip) * (points[i + 1].distance - point.distance));
    point.speed = std::max(std::min(limit, braking), 0.13F * can.top_speed);
    if (path[i].arrival == Arrival::leaping) next_leap = i;
    point.needs_speed = next_leap - i < kRunUp;
  }
}

}  // namespace

vec3 RacingLine::at(float distance, std::size_t from) const {
  while (from + 1 < points.size() && points[from + 1].distance < distance) ++from;
  const Point& next = points[std::min(from + 1, points.size() - 1)];
  const Point& before = points[from + 1 < points.size() ? from : from - std::min<std::size_t>(from, 4)];
  return next.position + normalize_or(level(next.position - before.position), vec3(0)) * (distance - next.distance);
}

std::size_t RacingLine::nearest(vec3 position, std::size_t from) const {
  const auto squared = [&](std::size_t i) {
    const vec3 gap = level(points[i].position - position);
    return glm::dot(gap, gap);
  };
  for (std::size_t i = from + 1, last = std::min(from + 6, points.size()); i < last; ++i) {
    if (squared(i) < squared(from)) from = i;
  }
  return from;
}

bool RacingLine::agrees_with(std::size_t point, std::uint32_t gate) const {
  constexpr std::size_t kSlack = 12;
  return std::any_of(&points[point - std::min(point, kSlack)], points.data() + std::min(point + kSlack, points.size()),
                     [&](const Point& near) { return near.gate == gate; });
}

std::optional<PlaceOnLine> RacingLines::find(const Track& track, const Vehicle& vehicle, float reach) const {
  const Abilities can = vehicle.abilities();
  const Status& status = vehicle.status();
  const GroundProbe probe(track, can);
  std::optional<PlaceOnLine> best;
  for (const RacingLine& line : lines_) {
    const float needed = line.end == Plan::End::next_lap ? 250 * can.metre : 0;
    for (std::size_t i = 0; i < line.points.size() && line.distance_left(i) >= needed; ++i) {
      const float distance = glm::distance(line.points[i].position, status.pose.position);
      if (line.points[i].gate != status.race.gate || !(distance < reach) ||
          !probe.connects(status.pose.position, line.points[i].position))
        continue;
      reach = distance;
      best = {&line, i};
    }
  }
  return best;
}

PlaceOnLine RacingLines::plan(const Track& track, const Vehicle& vehicle) {
  const Abilities can = vehicle.abilities();
  const Plan plan = plan_lap(track, can, vehicle.status());
  std::vector<Waypoint> path = with_flights(plan.waypoints, can.metre);
  Smoother(path, GroundProbe(track, can), can.metre).run();
  RacingLine& line = lines_.emplace_back(RacingLine{.end = plan.end});
  for (const Waypoint& waypoint : path) {
    const vec3 position = waypoint.ground.point;
    const float distance =
        line.points.empty() ? 0
                            : line.points.back().distance + glm::length(level(position - line.points.back().position));
    const bool has_ground = waypoint.ground.triangle < pdk_count(track.scene(), PDK_TRIANGLES);
    line.points.push_back({position, distance, 0,
                           has_ground ? std::max(vehicle.grip_on(waypoint.ground.triangle), 0.05F) : 1, waypoint.gate});
  }
  set_speeds(path, vehicle, line);
  return {&line, 0};
}

}  // namespace paddock::drive
