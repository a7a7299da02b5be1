#include "paddock/passes/route.h"

#include <algorithm>

#include "paddock/base/error.h"
#include "paddock/passes/height_map.h"

namespace paddock {
namespace {

/// A tour of points, of which the first few are gates that keep their order.
class Tour {
 public:
  Tour(std::vector<vec3> points, std::size_t gates, std::span<const Triangle> walls)
      : points_(std::move(points)), gates_(gates), costs_(points_.size() * points_.size()) {
    // A wall is worth a detour as long as the level is wide, which takes the tour round any hairpin.
    Bounds level;
    for (const vec3 point : points_) level.add(point);
    const double through_a_wall = glm::length(level.size());
    constexpr std::size_t kMostWallTests = 100'000'000;
    if (costs_.size() * walls.size() > 2 * kMostWallTests) walls = {};
    for (std::size_t a = 0; a < points_.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        const bool blocked =
            std::ranges::any_of(walls, [&](const Triangle& wall) { return pierces(points_[a], points_[b], wall); });
        cost(a, b) = cost(b, a) = glm::distance(dvec3(points_[a]), dvec3(points_[b])) + (blocked ? through_a_wall : 0);
      }
    }
    for (std::size_t gate = 0; gate < gates; ++gate) order_.push_back(gate);
  }

  std::vector<std::vector<vec3>> solve() {
    constexpr int kMostRounds = 50;
    for (std::size_t point = gates_; point < points_.size(); ++point) insert(point);
    for (int round = 0; round < kMostRounds; ++round) {
      const std::vector<std::size_t> before = order_;
      for (std::size_t point = gates_; point < points_.size(); ++point) {
        std::erase(order_, point);
        insert(point);
      }
      untangle();
      if (order_ == before) break;
    }
    std::vector<std::vector<vec3>> legs;
    for (std::size_t i = 0; i < order_.size(); ++i) {
      if (order_[i] < gates_) legs.push_back({points_[order_[i]]});
      legs.back().push_back(points_[after(i)]);
    }
    return legs;
  }

 private:
  double& cost(std::size_t a, std::size_t b) { return costs_[a * points_.size() + b]; }
  std::size_t after(std::size_t place) const { return order_[(place + 1) % order_.size()]; }

  void insert(std::size_t point) {
    const auto detour = [&](std::size_t i) {
      return cost(order_[i], point) + cost(point, after(i)) - cost(order_[i], after(i));
    };
    std::size_t best = 0;
    for (std::size_t i = 1; i < order_.size(); ++i) best = detour(i) < detour(best) ? i : best;
    order_.insert(order_.begin() + static_cast<std::ptrdiff_t>(best + 1), point);
  }

  /// Reverses each run that is shorter the other way round. A run may hold one gate: that leaves their order alone.
  void untangle() {
    for (std::size_t first = 1; first < order_.size(); ++first) {
      std::size_t gates = order_[first] < gates_ ? 1 : 0;
      for (std::size_t last = first + 1; last < order_.size() && (gates += order_[last] < gates_ ? 1 : 0) <= 1;
           ++last) {
        const double now = cost(order_[first - 1], order_[first]) + cost(order_[last], after(last));
        if (cost(order_[first - 1], order_[last]) + cost(order_[first], after(last)) >= now * (1 - 1e-9)) continue;
        std::reverse(order_.begin() + static_cast<std::ptrdiff_t>(first),
                     order_.begin() + static_cast<std::ptrdiff_t>(last + 1));
      }
    }
  }

  std::vector<vec3> points_;
  std::size_t gates_;
  std::vector<double> costs_;
  std::vector<std::size_t> order_;
};

/// A place on a closed loop: a segment's index plus the share of it that has been covered.
vec3 point_on_loop(std::span<const vec3> loop, double place) {
  const auto segment = static_cast<std::size_t>(place);
  return glm::mix(loop[segment % loop.size()], loop[(segment + 1) % loop.size()],
                  static_cast<float>(place - std::floor(place)));
}

double nearest_place(std::span<const vec3> loop, vec3 target) {
  double best = 0;
  for (std::size_t i = 0; i < loop.size(); ++i) {
    const vec3 step = loop[(i + 1) % loop.size()] - loop[i];
    const double place = static_cast<double>(i) + saturate(glm::dot(target - loop[i], step) / glm::dot(step, step));
    if (glm::distance(point_on_loop(loop, place), target) < glm::distance(point_on_loop(loop, best), target))
      best = place;
  }
  return best;
}

}  // namespace

std::vector<std::vector<vec3>> order_waypoints(std::span<const vec3> gates, std::span<const vec3> waypoints,
                                               std::span<const Triangle> walls) {
  std::vector<vec3> points(gates.begin(), gates.end());
  points.insert(points.end(), waypoints.begin(), waypoints.end());
  return Tour(std::move(points), gates.size(), walls).solve();
}

std::vector<Pose> line_through(std::span<const vec3> points, vec3 first_forward) {
  std::vector<Pose> line{{points.front(), first_forward}};
  for (std::size_t i = 1; i < points.size(); ++i) {
    const vec3 ahead = i + 1 < points.size() ? points[i + 1] - points[i] : points[i] - points[i - 1];
    line.push_back({points[i], normalize_or(ahead, line.back().forward)});
  }
  return line;
}

void replace_route(Course& course, std::span<const vec3> points) {
  const std::vector<Index> order = main_line(course);
  const auto lap = static_cast<double>(points.size());
  std::vector<double> places;
  for (const Index gate : order) {
    const Bounds box = bounds_of(course.sections[gate].gate);
    double place = nearest_place(points, box.centre());
    const vec3 nearest = point_on_loop(points, place);
    const float miss = glm::distance(nearest, glm::clamp(nearest, box.min, box.max));
    if (miss > glm::length(box.size()) / 8) {
      throw Error(
          fmt::format("the route passes {:.4g} from gate {}, at ({:.6g}, {:.6g}, {:.6g}); its points must be in the "
                      "exported axes and units",
                      miss, gate_label(course, gate), box.centre().x, box.centre().y, box.centre().z));
    }
    while (!places.empty() && place < places.back()) place += lap;
    const vec3 heading = point_on_loop(points, place + 0.01) - point_on_loop(points, place + lap - 0.01);
    if ((!places.empty() && place >= places.front() + lap) || glm::dot(heading, course.sections[gate].normal) < 0) {
      throw Error(fmt::format("the route meets gate {} out of order or from behind; does it run backwards?",
                              gate_label(course, gate)));
    }
    places.push_back(place);
  }
  places.push_back(places.front() + lap);

  for (std::size_t i = 0; i < order.size(); ++i) {
    std::vector<vec3> leg{point_on_loop(points, places[i])};
    for (auto next = static_cast<std::size_t>(places[i]) + 1; static_cast<double>(next) < places[i + 1]; ++next) {
      leg.push_back(points[next % points.size()]);
    }
    leg.push_back(point_on_loop(points, places[i + 1]));
    course.sections[order[i]].line = line_through(leg, course.sections[order[i]].normal);
    course.sections[order[i]].line_floats = false;
  }
  course.route_guessed = false;
}

}  // namespace paddock
