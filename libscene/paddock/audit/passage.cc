#include "paddock/audit/passage.h"

#include <algorithm>
#include <map>
#include <queue>
#include <set>

#include <utility>
#include "paddock/scene/world_faces.h"

namespace paddock {
namespace {

/// What moves is not in the way for ever.
std::vector<Triangle> fixed_walls(const ClassifiedScene& classified) {
  const Scene& scene = classified.scene;
  std::vector<bool> moves(scene.nodes.size());
  for (const Animation& animation : scene.animations) {
    for (const Channel& channel : animation.channels) {
      if (channel.is_transform() && channel.times.size() > 1) moves[channel.target] = true;
    }
  }
  for (std::size_t i = 0; i < moves.size(); ++i)
    moves[i] = moves[i] || (scene.nodes[i].parent != kNoIndex && moves[scene.nodes[i].parent]);
  const WorldFaces world(scene);
  std::vector<Triangle> walls;
  for (const FaceGroup& group : classified.classification.groups) {
    if (group.verdict.tag != Tag::wall || moves[group.node]) continue;
    for (const Triangle& triangle : world.triangles(group)) walls.push_back(triangle);
  }
  return walls;
}

}  // namespace

/// Lengths, which all follow from the size of the gates, as units differ between games.
struct Passage::Scale {
  Scale(float gate_reach, float usual_reach)
      : reach(gate_reach), step(std::min(reach, usual_reach) / 24), clearance(0.6F * step) {}
  float reach, step;
  float clearance;  ///< A kerb that is lower is driven over.
};

Passage::Passage(const ClassifiedScene& classified, const HeightMap& ground)
    : ground_(ground), walls_(fixed_walls(classified)) {
  std::vector<float> reaches;
  for (const Section& section : classified.scene.course.value().sections) reaches.push_back(reach_of(section));
  std::ranges::sort(reaches);
  usual_reach_ = reaches.empty() ? 0 : reaches[reaches.size() / 4];
}

bool Passage::is_clear(vec3 from, vec3 to, const Scale& scale) const {
  // Up a slope, but level and then down, as a kart goes over an edge.
  return !walls_.is_pierced(from + kUp * scale.clearance, {to.x, std::max(from.y, to.y) + scale.clearance, to.z});
}

/// Adds points a step apart along a section's line, as far as `end`. They are on the ground where the line is near it.
void Passage::add_samples(const Section& section, std::optional<vec3> end, const Scale& scale,
                          std::vector<vec3>& samples) const {
  constexpr std::size_t kMostSamples = 20'000;
  std::vector<vec3> corners;
  corners.reserve(section.line.size() + 1);
  for (const Pose& pose : section.line) corners.push_back(pose.position);
  // A line that leads somewhere else says nothing about the way to this gate.
  if (end && glm::distance(corners.back(), *end) > scale.reach) corners.resize(1);
  if (end) corners.push_back(*end);
  const auto add = [&](vec3 point) {
    point.y = ground_.highest(point, 3 * scale.step, 6 * scale.step).value_or(point.y);
    samples.push_back(point);
  };
  add(corners.front());
  for (std::size_t i = 1; i < corners.size(); ++i) {
    const float steps = std::ceil(glm::distance(corners[i - 1], corners[i]) / scale.step);
    if (!(steps + static_cast<float>(samples.size()) < kMostSamples)) break;
    for (int step = 1; step <= static_cast<int>(steps); ++step)
      add(glm::mix(corners[i - 1], corners[i], static_cast<float>(step) / steps));
  }
}

/// Spreads over the ground from the line as far as `reached`, and moves that on to a later point of the line if it
/// meets one.
bool Passage::finds_way_round(std::span<const vec3> line, std::size_t& reached, const Scale& scale) const {
  constexpr std::size_t kMostCells = 200'000;
  using Cell = std::array<int, 3>;
  const auto cell_of = [&](vec3 point) {
    const vec3 place = glm::clamp((point - line[reached]) / vec3(scale.step, 4 * scale.step, scale.step), -1e6F, 1e6F);
    return Cell{static_cast<int>(std::lround(place.x)), static_cast<int>(std::lround(place.y)),
                static_cast<int>(std::lround(place.z))};
  };
  std::multimap<std::pair<int, int>, std::size_t> ahead;
  for (std::size_t i = reached + 1; i < line.size(); ++i)
    ahead.emplace(std::pair(cell_of(line[i])[0], cell_of(line[i])[2]), i);

  std::set<Cell> seen;
  std::queue<vec3> open;
  for (std::size_t i = reached + 1; i-- > 0 && glm::distance(line[i], line[reached]) < scale.reach;) open.push(line[i]);
  for (; !open.empty() && seen.size() < kMostCells; open.pop()) {
    const vec3 from = open.front();
    const Cell cell = cell_of(from);
    for (auto [next, end] = ahead.equal_range({cell[0], cell[2]}); next != end; ++next) {
      if (std::abs(line[next->second].y - from.y) > 12 * scale.step || !is_clear(from, line[next->second], scale))
        continue;
      reached = next->second;
      return true;
    }
    for (const vec2 way : {vec2(1, 0), vec2(-1, 0), vec2(0, 1), vec2(0, -1)}) {
      vec3 to = line[reached] +
                scale.step * vec3(static_cast<float>(cell[0]) + way.x, 0, static_cast<float>(cell[2]) + way.y);
      // Further off, the way round would be the rest of the circuit, backwards.
      if (glm::distance(to, line[reached]) > 3 * scale.reach) continue;
      to.y = from.y;
      const std::optional<float> height = ground_.highest(to, 1.5F * scale.step, 2 * scale.reach);
      if (!height) continue;
      to.y = *height;
      if (!seen.contains(cell_of(to)) && is_clear(from, to, scale) && seen.insert(cell_of(to)).second) open.push(to);
    }
  }
  // A search that was given up proves nothing.
  if (!open.empty()) reached = line.size() - 1;
  return !open.empty();
}

/// Flies from each ledge shortly before `reached`, and moves that on to where a clear flight comes down.
bool Passage::finds_leap(std::span<const vec3> line, std::size_t& reached, const Scale& scale) const {
  constexpr std::size_t kRunUp = 4, kFurthestLedge = 96;
  const auto level_distance = [&](std::size_t a, std::size_t b) {
    return glm::length((line[a] - line[b]) * vec3(1, 0, 1));
  };
  for (std::size_t ledge = reached - std::min(reached, kFurthestLedge); ledge <= reached; ++ledge) {
    if (line[ledge].y - line[ledge + 1].y <= level_distance(ledge, ledge + 1)) continue;
    const std::size_t foot = ledge - std::min(ledge, kRunUp);
    const float slope = saturate((line[ledge].y - line[foot].y) / std::max(level_distance(foot, ledge), scale.step));
    vec3 from = line[ledge];
    for (std::size_t i = ledge + 1; i < line.size(); ++i) {
      // About the arc of a kart at full speed.
      const float flown = level_distance(ledge, i);
      const float height = line[ledge].y + slope * flown - flown * flown / (6 * scale.reach);
      const vec3 to(line[i].x, std::max(height, line[i].y), line[i].z);
      if (!is_clear(from, to, scale)) break;
      if (i > reached && (height <= line[i].y || i + 1 == line.size())) {
        reached = i;
        return true;
      }
      from = to;
    }
  }
  return false;
}

/// Whether a line that starts in an obstacle has come to the wall by which it leaves it.
bool Passage::is_inside_an_obstacle(std::span<const vec3> line, std::size_t reached, const Scale& scale) const {
  const auto meets_wall = [&](vec3 from, vec3 way, float length) {
    for (int steps = static_cast<int>(std::min(length / scale.step, 1000.0F)); steps > 0; --steps) {
      vec3 to = from + way * scale.step;
      to.y = ground_.highest(to, scale.step, scale.step).value_or(to.y);
      if (!is_clear(std::exchange(from, to), to, scale)) return true;
    }
    return false;
  };
  // A long one must be much narrower than the gate, or it would be the road itself, between its walls.
  const float width = glm::distance(line.front(), line[reached]) < scale.reach ? 2 * scale.reach : scale.reach / 2;
  return std::ranges::all_of(std::array<std::size_t, 2>{0, reached}, [&](std::size_t at) {
    const vec3 ahead = normalize_or((line[at + 1] - line[at]) * vec3(1, 0, 1), {0, 0, 1}),
               side = glm::cross(kUp, ahead);
    return meets_wall(line[at], side, width) && meets_wall(line[at], -side, width) &&
           (at > 0 || meets_wall(line[at], -ahead, scale.reach));
  });
}

std::optional<vec3> Passage::blockage(const Section& section, const Section& next) const {
  constexpr int kMostDetours = 64;
  constexpr std::size_t kPastTheGate = 3;
  const Scale scale(std::max(reach_of(section), reach_of(next)), usual_reach_);
  if (walls_.empty() || !(scale.step > 0)) return std::nullopt;
  // The line goes on past the gate, since a way round an obstacle that stands in the gate joins it only there.
  std::vector<vec3> line;
  add_samples(section, next.line.front().position, scale, line);
  const std::size_t goal = line.size() + kPastTheGate;
  if (!next.warps()) add_samples(next, std::nullopt, scale, line);
  int detours = 0;
  // What stands in the first gate was met on the way to it.
  for (std::size_t reached = std::min(kPastTheGate, line.size());
       reached + 1 < std::min(goal, line.size()) && detours < kMostDetours;) {
    if (is_clear(line[reached], line[reached + 1], scale)) {
      ++reached;
    } else if (++detours; !finds_leap(line, reached, scale) && !finds_way_round(line, reached, scale)) {
      if (!is_inside_an_obstacle(line, reached, scale)) return line[reached];
      ++reached;
    }
  }
  return std::nullopt;
}

}  // namespace paddock
