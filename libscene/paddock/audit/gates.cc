#include "paddock/audit/gates.h"

#include <algorithm>
#include <map>

#include "paddock/scene/world_faces.h"

namespace paddock {
namespace {

// Lengths are in metres.
constexpr float kSideStep = 0.5F;
constexpr float kRoomForAKart = 3;
constexpr float kHeadroom = 1.5F;
constexpr float kMostSteps = 500;
constexpr float kKerb = 0.4F;
/// How far a way past a gate must be clear, before it and after it.
constexpr float kClearWay = 6;
/// Ground that goes on further from a gate's middle is a field, and no road.
constexpr float kWidestRoad = 40;

}  // namespace

vec3 middle_of_gate(const Section& section) {
  return section.gate.empty() ? section.line.front().position : bounds_of(section.gate).centre();
}

std::vector<std::pair<Index, Index>> find_swapped_gates(const Course& course) {
  // Cosines of the turn at a gate.
  constexpr float kDoublesBack = -0.5F, kRunsOn = 0.2F;
  constexpr std::size_t kMostSuspects = 200;
  const std::vector<Index> order = main_line(course);
  const std::size_t count = order.size();
  const bool is_circuit = course.finish == 0 && !course.sections[order.back()].next.empty();
  std::vector<vec3> places;
  places.reserve(count);
  for (const Index gate : order) places.push_back(middle_of_gate(course.sections[gate]) * vec3(1, 0, 1));
  const auto turn_at = [&](std::size_t at) {
    const std::size_t before = (at + count - 1) % count, after = (at + 1) % count;
    const bool is_an_end = (!is_circuit && (at == 0 || after == 0)) || course.sections[order[before]].warps() ||
                           course.sections[order[at]].warps();
    return is_an_end ? 1
                     : glm::dot(normalize_or(places[at] - places[before], vec3(0)),
                                normalize_or(places[after] - places[at], vec3(0)));
  };

  std::vector<std::size_t> suspects;
  for (std::size_t at = 0; at < count && suspects.size() < kMostSuspects; ++at) {
    if (turn_at(at) < kDoublesBack) suspects.push_back(at);
  }
  std::vector<std::pair<Index, Index>> swapped;
  for (const std::size_t a : suspects) {
    for (const std::size_t b : suspects) {
      if (b <= a || turn_at(a) >= kDoublesBack || turn_at(b) >= kDoublesBack) continue;
      std::swap(places[a], places[b]);
      if (turn_at(a) > kRunsOn && turn_at(b) > kRunsOn) {
        swapped.emplace_back(order[a], order[b]);
      } else {
        std::swap(places[a], places[b]);
      }
    }
  }
  return swapped;
}

struct RoadWidths::Road {
  const HeightMap& ground;
  vec3 foot;
  vec3 ahead;  ///< Level.
};

RoadWidths::RoadWidths(const ClassifiedScene& classified, const HeightMap& ground, const Passage& passage)
    : course_(classified.scene.course.value()),
      ground_(ground),
      passage_(passage),
      metre_(metre_of(classified.scene)),
      alternatives_(course_.sections.size()) {
  std::map<std::string, std::vector<Triangle>> by_class;
  for (const CollisionSet& set : collision_sets(classified)) {
    if (set.tag == Tag::ground) std::ranges::copy(set.triangles, std::back_inserter(by_class[set.material_class]));
  }
  for (auto& [name, triangles] : by_class) ground_by_class_.emplace_back(std::move(triangles));

  for (Index gate = 0; gate < course_.sections.size(); ++gate) alternatives_[gate] = {gate};
  for (const Section& fork : course_.sections) {
    for (const Index way : fork.next) {
      std::ranges::copy(fork.next, std::back_inserter(alternatives_[way]));
    }
  }
}

std::optional<RoadWidths::Road> RoadWidths::road_under(const Section& section) const {
  const Bounds box = bounds_of(section.gate);
  const vec3 ahead = normalize_or(section.normal * vec3(1, 0, 1), vec3(0));
  if (section.gate.empty() || ahead == vec3(0)) return std::nullopt;
  // A gate may reach over a bridge or under it, and its line says which road is meant.
  const vec3 start = section.line.front().position;
  const bool starts_in_it = glm::distance(start, glm::clamp(start, box.min, box.max)) < metre_;
  const vec3 probe = starts_in_it ? start : box.centre();
  const float above = starts_in_it ? 2 * metre_ : 0, below = probe.y - box.min.y + metre_;
  const std::optional<float> height = ground_.highest(probe, above, below);
  for (const HeightMap& of_class : ground_by_class_) {
    if (height && of_class.highest(probe, above, below) == height)
      return Road{of_class, {probe.x, *height, probe.z}, ahead};
  }
  return std::nullopt;
}

std::optional<vec3> RoadWidths::step(const Road& road, vec3 from, vec3 offset) const {
  const float rise = glm::length(offset) / 2;
  vec3 to = from + offset;
  const std::optional<float> height = road.ground.highest(to, rise, rise);
  // Another class may lie on top of it.
  if (!height || ground_.highest(to, rise, rise) > *height + metre_ / 1000) return std::nullopt;
  to.y = *height;
  const vec3 lift = kUp * (kKerb * metre_);
  return passage_.meets_a_wall(from + lift, to + lift) ? std::nullopt : std::optional(to);
}

bool RoadWidths::can_pass(const Road& road, Index gate, vec3 point) const {
  const vec3 middle = point + kUp * (kKerb * metre_), along = road.ahead * (kClearWay * metre_);
  for (const Index other : alternatives_[gate]) {
    const float reach =
        other == gate ? 1 : 1 + glm::distance(point, middle_of_gate(course_.sections[other])) / (kClearWay * metre_);
    const auto is_met = [&](const Triangle& part) {
      return pierces(middle - along * reach, middle + along * reach, part);
    };
    if (std::ranges::any_of(course_.sections[other].gate, is_met)) return false;
  }
  for (const float sense : {-1.0F, 1.0F}) {
    std::optional<vec3> at = point;
    for (int steps = 0; at && steps < static_cast<int>(kClearWay); ++steps)
      at = step(road, *at, road.ahead * sense * metre_);
    if (!at) return false;
  }
  return true;
}

std::optional<float> RoadWidths::gap_beneath(Index gate) const {
  const Section& section = course_.sections[gate];
  const Bounds box = bounds_of(section.gate);
  const vec3 ahead = normalize_or(section.normal * vec3(1, 0, 1), vec3(0));
  if (section.gate.empty() || ahead == vec3(0)) return std::nullopt;
  const std::optional<float> height = ground_.highest(box.centre(), box.size().y / 2, 1.5F * box.size().y);
  if (!height || box.min.y - *height < kHeadroom * metre_) return std::nullopt;
  const vec3 foot(box.centre().x, *height, box.centre().z);
  const Road road{ground_, foot, ahead};
  // A gate is meant to be in the air where karts leap, and there the ground does not run on from the gate before.
  const auto leads_beneath = [&](const Section& before) {
    if (std::ranges::count(before.next, gate) == 0) return false;
    std::optional<vec3> at = foot;
    const auto follow = [&](vec3 point) {
      const vec3 way = (point - *at) * vec3(1, 0, 1);
      const int steps = 1 + static_cast<int>(std::min(glm::length(way) / metre_, kMostSteps));
      for (int count = 0; at && count < steps; ++count) at = step(road, *at, way / static_cast<float>(steps));
    };
    for (auto pose = before.line.rbegin(); at && pose != before.line.rend(); ++pose) follow(pose->position);
    return at && at->y > bounds_of(before.gate).min.y - metre_;
  };
  const bool is_missed = can_pass(road, gate, foot) && std::ranges::any_of(course_.sections, leads_beneath);
  return is_missed ? std::optional(box.min.y - *height) : std::nullopt;
}

std::optional<GapBesideGate> RoadWidths::gap_beside(Index gate) const {
  const std::optional<Road> road = road_under(course_.sections[gate]);
  if (!road) return std::nullopt;
  std::optional<GapBesideGate> widest;
  for (const float side : {-1.0F, 1.0F}) {
    const vec3 offset = glm::cross(kUp, road->ahead) * (side * kSideStep * metre_);
    std::vector<vec3> open;
    std::optional<vec3> at = road->foot;
    for (int steps = 0; at && steps < static_cast<int>(kWidestRoad / kSideStep); ++steps) {
      if (can_pass(*road, gate, *at)) open.push_back(*at);
      at = step(*road, *at, offset);
    }
    const float width = static_cast<float>(open.size()) * kSideStep * metre_;
    if (!at && width >= kRoomForAKart * metre_ && (!widest || width > widest->width))
      widest = {open[open.size() / 2], width};
  }
  return widest;
}

}  // namespace paddock
