#include "paddock/driving/planner.h"

#include <algorithm>
#include <queue>
#include <unordered_map>
#include <utility>

namespace paddock::drive {
namespace {

// Lengths are in metres.
constexpr float kCell = 1.5F;
constexpr float kLongestDrop = 200;
/// How far a plan goes into the next lap, so that there is time to change over to that lap's.
constexpr float kOverlap = 200;
constexpr std::size_t kMostPlaces = 1'000'000;
/// Above 1, the search gives up the very cheapest way for not flooding every field beside the road.
constexpr float kGreed = 1.6F;

/// A cell of the ground, reached with the race in some state.
struct Place {
  Waypoint waypoint;
  std::uint32_t previous_gate = 0;
  std::int32_t crossings = 0;
  std::uint32_t lap = 0;
  float cost = 0;
  float roughness = 1;  ///< What a unit of the way costs here.
  float since_gate = 0, into_next_lap = 0;
  float course_covered = 0;  ///< From gate to gate, as far as the one ahead.
  std::size_t parent = 0;
  int gates_passed = 0;
  Plan::End end = Plan::End::no_way_on;
  bool is_closed = false;
};

/// A weighted A* search, on a grid that starts at the vehicle and is laid over the ground as the search spreads.
class Search {
 public:
  Search(const Track& track, const Abilities& abilities, const Status& from)
      : scene_(track.scene()),
        probe_(track, abilities),
        abilities_(abilities),
        metre_(abilities.metre),
        race_(from.race) {
    const vec3 position = from.pose.position;
    places_.push_back(
        {.waypoint = {probe_.below(position + kUp * metre_, 2 * metre_).value_or(Ground{position}), race_.gate},
         .previous_gate = race_.previous,
         .crossings = race_.crossings,
         .lap = race_.lap});
    open_.emplace(0, 0);
    for (std::uint32_t gate = 0; gate < pdk_count(scene_, PDK_GATES); ++gate)
      patience_.push_back(longest_way_from(gate));
  }

  Plan run() {
    std::size_t best = 0;
    while (!open_.empty() && places_.size() < kMostPlaces && places_[best].end == Plan::End::no_way_on) {
      const std::size_t index = open_.top().second;
      open_.pop();
      if (std::exchange(places_[index].is_closed, true)) continue;
      const Place place = places_[index];
      if (place.end != Plan::End::no_way_on || place.gates_passed > places_[best].gates_passed) best = index;
      if (place.since_gate > patience_[place.waypoint.gate]) continue;
      for (const vec2 step : {vec2(1, 0), {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}})
        try_step(place, index, vec3(step.x, 0, step.y) * (kCell * metre_));
    }
    Plan plan{.end = places_[best].end};
    for (std::size_t i = best; i != 0; i = places_[i].parent) plan.waypoints.push_back(places_[i].waypoint);
    plan.waypoints.push_back(places_[0].waypoint);
    std::ranges::reverse(plan.waypoints);
    return plan;
  }

 private:
  vec3 middle_of(std::uint32_t gate) const {
    return from_pdk(pdk_pose_at(scene_, pdk_gate_at(scene_, gate)->line.first)->position);
  }

  /// To the nearest gate that follows `index`.
  float distance_onwards(std::uint32_t index, vec3 point) const {
    const pdk_range next = pdk_gate_at(scene_, index)->next;
    float nearest = next.count == 0 ? 0 : std::numeric_limits<float>::max();
    for (std::uint32_t i = 0; i < next.count; ++i)
      nearest = std::min(nearest, glm::distance(point, middle_of(pdk_link_at(scene_, next.first + i))));
    return nearest;
  }

  /// Past this distance, the next gate has been missed.
  float longest_way_from(std::uint32_t index) const {
    const pdk_gate& gate = *pdk_gate_at(scene_, index);
    const auto point = [&](std::uint32_t pose) { return from_pdk(pdk_pose_at(scene_, pose)->position); };
    float length = 0;
    for (std::uint32_t i = 1; i < gate.line.count; ++i)
      length += glm::distance(point(gate.line.first + i - 1), point(gate.line.first + i));
    return 2 * std::max(length, distance_onwards(index, middle_of(index))) + 200 * metre_;
  }

  pdk_race race_at(const Place& place) const {
    pdk_race race = race_;
    race.gate = place.waypoint.gate;
    race.previous = place.previous_gate;
    race.crossings = place.crossings;
    race.lap = place.lap;
    return race;
  }

  std::uint32_t move_race(pdk_race& race, vec3 from, vec3 to) const {
    return pdk_race_move(scene_, &race, to_pdk(from + kUp * metre_), to_pdk(to + kUp * metre_));
  }

  void try_step(const Place& from, std::size_t from_index, vec3 offset) {
    const Ground& start = from.waypoint.ground;
    const std::optional<Ground> end =
        probe_.below(start.point + offset + kUp * (1.2F * glm::length(offset)), kLongestDrop * metre_);
    const auto rise_on = [&](vec3 slope) { return -glm::dot(slope, offset) / slope.y; };
    const float rise = end ? end->point.y - start.point.y : 0;
    const bool drops =
        !end || end->surface.resets || rise < std::min({rise_on(start.normal), rise_on(end->normal), 0.0F}) - metre_;
    if (drops) try_leap(from, from_index, glm::normalize(offset + kUp * rise_on(start.normal)));
    if (!end || end->surface.resets ||
        rise > std::max({rise_on(start.normal), rise_on(end->normal), 0.0F}) + 0.35F * metre_)
      return;
    pdk_race race = race_at(from);
    const std::uint32_t events = move_race(race, start.point, end->point);
    const auto known = index_by_key_.find(key_of(end->point, race));
    if (known != index_by_key_.end() && is_no_better(known->second, from.cost + glm::length(offset))) return;
    if (!probe_.is_blocked(start.point, drops ? start.point + offset : end->point))
      arrive(from, from_index, {*end, race.gate, false, drops ? Arrival::dropping : Arrival::driving}, race, events);
  }

  bool has_a_run_up(std::size_t index, vec3 way) const {
    const vec3 edge = places_[index].waypoint.ground.point;
    for (int step = 0; step < 12; ++step) index = places_[index].parent;
    return glm::dot(level(edge - places_[index].waypoint.ground.point), level(way)) > 10 * kCell * metre_;
  }

  void try_leap(const Place& from, std::size_t from_index, vec3 way) {
    constexpr float kSecondsToAStep = 0.05F;
    constexpr int kMostSteps = 60;
    if (!has_a_run_up(from_index, way)) return;
    pdk_race race = race_at(from);
    std::uint32_t events = 0;
    // It starts a little up, as the wheels reach down for the far side.
    vec3 position = from.waypoint.ground.point + kUp * abilities_.kerb, velocity = way * (0.85F * abilities_.top_speed);
    for (int step = 0; step < kMostSteps; ++step) {
      velocity.y -= abilities_.gravity * kSecondsToAStep / 2;
      const vec3 ahead = position + velocity * kSecondsToAStep;
      velocity.y -= abilities_.gravity * kSecondsToAStep / 2;
      const std::optional<Ground> end = probe_.landing(position, ahead);
      if (probe_.is_blocked(position, end ? end->point : ahead) || (end && end->surface.resets)) return;
      events |= move_race(race, position, end ? end->point : ahead);
      if (end) return arrive(from, from_index, {*end, race.gate, false, Arrival::leaping}, race, events);
      position = ahead;
    }
  }

  bool is_no_better(std::size_t known, float cost) const {
    return places_[known].is_closed || places_[known].cost <= cost;
  }

  void arrive(const Place& from, std::size_t from_index, const Waypoint& waypoint, const pdk_race& race,
              std::uint32_t events) {
    const bool passes = (events & PDK_PASSED_GATE) != 0, goes_back = (events & PDK_WENT_BACK) != 0;
    // Going back is allowed only to undo a wrong turn, near the vehicle.
    if (goes_back && from.gates_passed > 0) return;
    const Ground& ground = waypoint.ground;
    const float length = glm::length(level(ground.point - from.waypoint.ground.point));
    const float stretch = passes || goes_back ? distance_onwards(race.gate, middle_of(race.gate)) : 0;
    Place next{.waypoint = waypoint,
               .previous_gate = race.previous,
               .crossings = race.crossings,
               .lap = race.lap,
               .since_gate = passes ? 0 : from.since_gate + length,
               .into_next_lap = race.lap > std::max(race_.lap, 1U) ? from.into_next_lap + length : 0,
               .course_covered = from.course_covered + (passes ? stretch : -stretch),
               .parent = from_index,
               .gates_passed = from.gates_passed + (passes ? 1 : 0)};
    if (passes && next.into_next_lap > kOverlap * metre_) next.end = Plan::End::next_lap;
    if ((events & PDK_FINISHED) != 0 || (passes && pdk_warp_target(scene_, &race) != PDK_NONE))
      next.end = Plan::End::finish_or_warp;

    const auto [known, is_new] = index_by_key_.try_emplace(key_of(ground.point, race), places_.size());
    if (is_new) {
      const bool is_open = probe_.is_clear(ground, 4 * metre_);
      next.waypoint.is_tight = !is_open && !probe_.is_clear(ground, 2 * metre_);
      next.roughness = std::max(ground.surface.drag, 1.0F) + (is_open ? 0.0F : 1.5F) +
                       (next.waypoint.is_tight ? 6.0F : 0) + (ground.surface.jumps ? 20.0F : 0);
    } else {
      next.roughness = places_[known->second].roughness;
      next.waypoint.is_tight = places_[known->second].waypoint.is_tight;
    }
    // A vehicle cuts corners, so it must not aim at the very edge of a gate.
    const float risk = std::array{0.0F, 60.0F, 250.0F}.at(number_of(waypoint.arrival)) +
                       (passes && !probe_.is_well_inside(race.gate, ground.point) ? 60.0F : 0);
    next.cost = from.cost + length * next.roughness + risk * metre_;
    if (!is_new && is_no_better(known->second, next.cost)) return;
    places_.resize(std::max(places_.size(), known->second + 1));
    places_[known->second] = next;
    open_.emplace(next.cost + kGreed * (distance_onwards(race.gate, ground.point) - next.course_covered),
                  known->second);
  }

  /// Equal for one cell, storey and state of the race.
  std::uint64_t key_of(vec3 point, const pdk_race& race) const {
    const auto bits = [](std::int64_t value, int count) {
      return static_cast<std::uint64_t>(value) & ((1ULL << count) - 1);
    };
    const vec3 cell = (point - places_[0].waypoint.ground.point) / (vec3(kCell, 2, kCell) * metre_);
    return bits(std::llround(cell.x), 16) | bits(std::llround(cell.z), 16) << 16 |
           bits(std::llround(cell.y), 14) << 32 | bits(race.gate, 15) << 46 | bits(race.crossings, 3) << 61;
  }

  using Entry = std::pair<float, std::size_t>;
  const pdk::Scene& scene_;
  GroundProbe probe_;
  Abilities abilities_;
  float metre_;
  pdk_race race_;
  std::vector<float> patience_;
  std::vector<Place> places_;
  std::unordered_map<std::uint64_t, std::size_t> index_by_key_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open_;
};

}  // namespace

Plan plan_lap(const Track& track, const Abilities& abilities, const Status& from) {
  return Search(track, abilities, from).run();
}

}  // namespace paddock::drive
