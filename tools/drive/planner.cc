#include "drive/planner.h"

#include <algorithm>
#include <queue>
#include <unordered_map>
#include <utility>

namespace paddock::drive {
namespace {

constexpr float kCell = 1.5F;
constexpr float kHighestKerb = 0.35F;
constexpr float kLongestDrop = 200;
constexpr std::size_t kMostPlaces = 1'000'000;
/// Above 1, the search gives up the very cheapest way for not flooding every field beside the road.
constexpr float kGreed = 1.6F;
constexpr pdk_filter kWallFilter{.tags = PDK_WALL | PDK_CEILING};

/// A cell of the ground, reached with the race in some state.
struct Place {
  Waypoint waypoint;
  glm::ivec2 cell{0};
  vec3 normal = kUp;
  std::uint32_t previous_gate = 0;
  std::int32_t crossings = 0;
  std::uint32_t lap = 0;
  float cost = 0;
  float roughness = 1;  ///< What a unit of the way costs here.
  float since_gate = 0;
  float course_covered = 0;  ///< From gate to gate, as far as the one ahead.
  std::size_t parent = 0;
  int gates_passed = 0;
  bool ends_lap = false;
  bool is_closed = false;
};

/// A weighted A* search, on a grid that starts at the kart and is laid over the ground as the search spreads.
class Search {
 public:
  explicit Search(const Game& game) : game_(game), scene_(game.track().scene()) {
    const pdk_race& race = game.race();
    places_.push_back({.waypoint = {game.kart().pose().position, race.gate},
                       .normal = game.kart().pose().up,
                       .previous_gate = race.previous,
                       .crossings = race.crossings,
                       .lap = race.lap});
    open_.emplace(0, 0);
    for (std::uint32_t gate = 0; gate < pdk_count(scene_, PDK_GATES); ++gate)
      patience_.push_back(longest_way_from(gate));
  }

  std::vector<Waypoint> run() {
    std::size_t best = 0;
    while (!open_.empty() && places_.size() < kMostPlaces && !places_[best].ends_lap) {
      const std::size_t index = open_.top().second;
      open_.pop();
      if (std::exchange(places_[index].is_closed, true)) continue;
      const Place place = places_[index];
      if (place.ends_lap || place.gates_passed > places_[best].gates_passed) best = index;
      if (place.since_gate > patience_[place.waypoint.gate]) continue;
      for (const glm::ivec2 step : {glm::ivec2(1, 0), {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}})
        try_step(place, index, step);
    }
    std::vector<Waypoint> path;
    for (std::size_t i = best; i != 0; i = places_[i].parent) path.push_back(places_[i].waypoint);
    path.push_back(places_[0].waypoint);
    std::ranges::reverse(path);
    return path;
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
    return 2 * std::max(length, distance_onwards(index, middle_of(index))) + 200;
  }

  /// Walls are one-sided, so only those that face the kart stop it.
  bool is_blocked(vec3 from, vec3 to) const {
    const vec3 ahead = glm::normalize(to - from);
    const vec3 side = glm::normalize(glm::cross(kUp, ahead));
    const vec3 up = glm::cross(ahead, side);
    const pdk_box box{to_pdk((from + to) / 2.0F + up),
                      {to_pdk(side), to_pdk(up), to_pdk(ahead)},
                      {0.9F, 0.7F, glm::distance(from, to) / 2 + 0.3F}};
    std::array<pdk_hit, 16> contacts;
    const std::uint32_t count = std::min<std::uint32_t>(
        pdk_box_contacts(scene_, &box, &kWallFilter, contacts.data(), contacts.size()), contacts.size());
    return std::any_of(contacts.begin(), contacts.begin() + count,
                       [&](const pdk_hit& hit) { return glm::dot(from_pdk(hit.normal), ahead) < -0.01F; });
  }

  /// Whether there is safe ground, and no wall, for `radius` around.
  bool is_clear(vec3 point, vec3 normal, float radius) const {
    const vec3 x = glm::normalize(glm::cross(normal, vec3(0, 0, 1)));
    const vec3 z = glm::cross(x, normal);
    const pdk_box box{to_pdk(point + normal), {to_pdk(x), to_pdk(normal), to_pdk(z)}, {radius, 0.6F, radius}};
    if (pdk_box_contacts(scene_, &box, &kWallFilter, nullptr, 0) > 0) return false;
    return std::ranges::all_of(std::array{x + z, x - z, z - x, -x - z}, [&](vec3 corner) {
      const auto ground =
          scene_.cast_ray(to_pdk(point + corner * radius + kUp * radius), {0, -1, 0}, 2 * radius, kWheelFilter);
      return ground && !game_.track().surface(*ground).resets && !game_.track().surface(*ground).jumps;
    });
  }

  std::uint32_t move_race(const Place& from, vec3 to, vec3 shift, pdk_race& race) const {
    race = game_.race();
    race.gate = from.waypoint.gate;
    race.previous = from.previous_gate;
    race.crossings = from.crossings;
    race.lap = from.lap;
    return pdk_race_move(scene_, &race, race_point(from.waypoint.position + shift), race_point(to + shift));
  }

  /// A kart cuts corners, so it must not aim at the very edge of a gate.
  bool grazes_gate(const Place& from, vec3 to, std::uint32_t gate) const {
    const vec3 normal = normalize_or(level(from_pdk(pdk_gate_at(scene_, gate)->normal)), {0, 0, 1});
    const vec3 side = 3.0F * glm::cross(kUp, normal);
    Place before = from;
    before.waypoint.position -= normal;
    pdk_race race;
    return move_race(before, to + normal, side, race) == 0 || move_race(before, to + normal, -side, race) == 0;
  }

  void try_step(const Place& from, std::size_t from_index, glm::ivec2 step) {
    const vec3 start = from.waypoint.position;
    const vec3 offset = vec3(step.x, 0, step.y) * kCell;
    const float length = glm::length(offset);
    const auto ground =
        scene_.cast_ray(to_pdk(start + offset + kUp * (length * 1.2F)), {0, -1, 0}, kLongestDrop, kWheelFilter);
    if (!ground) return;
    const Surface& surface = game_.track().surface(*ground);
    const vec3 end = from_pdk(ground->point), normal = upward(*ground);
    const auto rise_on = [&](vec3 slope) { return -glm::dot(slope, offset) / slope.y; };
    if (surface.resets || end.y - start.y > std::max({rise_on(from.normal), rise_on(normal), 0.0F}) + kHighestKerb)
      return;
    const bool drops = end.y - start.y < std::min({rise_on(from.normal), rise_on(normal), 0.0F}) - 1;

    pdk_race race;
    const std::uint32_t events = move_race(from, end, vec3(0), race);
    const std::uint64_t key = key_of(from.cell + step, end.y, race);
    const auto known = index_by_key_.find(key);
    const auto is_no_better = [&](float cost) {
      return known != index_by_key_.end() && (places_[known->second].is_closed || places_[known->second].cost <= cost);
    };
    if (is_no_better(from.cost + length) || is_blocked(start, drops ? start + offset : end)) return;

    const bool passes = (events & PDK_PASSED_GATE) != 0;
    Place next{
        .waypoint = {end, race.gate, surface.grip, false, drops},
        .cell = from.cell + step,
        .normal = normal,
        .previous_gate = race.previous,
        .crossings = race.crossings,
        .lap = race.lap,
        .since_gate = passes ? 0 : from.since_gate + length,
        .course_covered = from.course_covered + (passes ? distance_onwards(race.gate, middle_of(race.gate)) : 0) -
                          ((events & PDK_WENT_BACK) != 0 ? distance_onwards(race.gate, middle_of(race.gate)) : 0),
        .parent = from_index,
        .gates_passed = from.gates_passed + (passes ? 1 : 0),
        .ends_lap = (events & PDK_FINISHED) != 0 || race.lap > std::max(game_.race().lap, 1U)};
    if (known != index_by_key_.end()) {
      next.roughness = places_[known->second].roughness;
      next.waypoint.is_tight = places_[known->second].waypoint.is_tight;
    } else {
      const bool is_open = is_clear(end, normal, 4);
      next.waypoint.is_tight = !is_open && !is_clear(end, normal, 2);
      next.roughness = std::max(surface.drag, 1.0F) + (is_open ? 0.0F : 1.5F) + (next.waypoint.is_tight ? 6.0F : 0) +
                       (surface.jumps ? 20.0F : 0);
    }
    next.cost = from.cost + length * next.roughness + (drops ? 60.0F : 0) +
                (passes && grazes_gate(from, end, race.gate) ? 60.0F : 0);
    // Going back is allowed only to undo a wrong turn, near the kart.
    if (is_no_better(next.cost) || ((events & PDK_WENT_BACK) != 0 && from.gates_passed > 0)) return;
    const std::size_t index = index_by_key_.try_emplace(key, places_.size()).first->second;
    places_.resize(std::max(places_.size(), index + 1));
    places_[index] = next;
    open_.emplace(next.cost + kGreed * (distance_onwards(race.gate, end) - next.course_covered), index);
  }

  /// Equal for one cell, storey and state of the race.
  static std::uint64_t key_of(glm::ivec2 cell, float height, const pdk_race& race) {
    const auto bits = [](std::int64_t value, int count) {
      return static_cast<std::uint64_t>(value) & ((1ULL << count) - 1);
    };
    return bits(cell.x, 16) | bits(cell.y, 16) << 16 | bits(std::llround(height / 2), 14) << 32 |
           bits(race.gate, 15) << 46 | bits(race.crossings, 3) << 61;
  }

  using Entry = std::pair<float, std::size_t>;
  const Game& game_;
  const pdk::Scene& scene_;
  std::vector<float> patience_;
  std::vector<Place> places_;
  std::unordered_map<std::uint64_t, std::size_t> index_by_key_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open_;
};

}  // namespace

std::vector<Waypoint> plan_lap(const Game& game) { return Search(game).run(); }

}  // namespace paddock::drive
