#include "paddock/audit/passage.h"

#include <algorithm>
#include <map>
#include <queue>
#include <set>

#include "paddock/scene/world_faces.h"

namespace paddock {
namespace {

/// What moves is not in the way for ever.
std::vector<Triangle> fixed_walls(const ClassifiedScene& classified) {
  const Scene& scene = classified.scene;
  std::vector<bool> moves(scene.nodes.size());
  for (const Animation& animation : scene.animations) {
    for (const Channel& channel : animation.channels)
      moves[channel.node] = moves[channel.node] || channel.times.size() > 1;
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
  explicit Scale(float gate_reach) : reach(gate_reach), step(reach / 24), clearance(reach / 40) {}
  float reach, step;
  float clearance;  ///< A kerb that is lower is driven over.
};

Passage::Passage(const ClassifiedScene& classified, const HeightMap& ground)
    : ground_(ground), walls_(fixed_walls(classified)) {}

bool Passage::is_clear(vec3 from, vec3 to, const Scale& scale) const {
  // Level first and then down, as a kart goes over an edge.
  const float height = std::max(from.y, to.y) + scale.clearance;
  return !walls_.is_pierced({from.x, height, from.z}, {to.x, height, to.z});
}

/// Points a step apart, on the ground where the line is near it.
std::vector<vec3> Passage::samples_of(const Section& section, const Section& next, const Scale& scale) const {
  constexpr std::size_t kMostSamples = 20'000;
  std::vector<vec3> corners;
  corners.reserve(section.line.size() + 1);
  for (const Pose& pose : section.line) corners.push_back(pose.position);
  // A line that leads somewhere else says nothing about the way to this gate.
  if (glm::distance(corners.back(), next.line.front().position) > scale.reach) corners.resize(1);
  corners.push_back(next.line.front().position);
  std::vector<vec3> samples{corners.front()};
  for (std::size_t i = 1; i < corners.size(); ++i) {
    const float steps = std::ceil(glm::distance(corners[i - 1], corners[i]) / scale.step);
    if (!(steps + static_cast<float>(samples.size()) < kMostSamples)) break;
    for (int step = 1; step <= static_cast<int>(steps); ++step)
      samples.push_back(glm::mix(corners[i - 1], corners[i], static_cast<float>(step) / steps));
  }
  for (vec3& sample : samples) sample.y = ground_.highest(sample, scale.reach / 8, scale.reach / 4).value_or(sample.y);
  return samples;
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
      if (std::abs(line[next->second].y - from.y) > scale.reach / 2 || !is_clear(from, line[next->second], scale))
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

std::optional<vec3> Passage::blockage(const Section& section, const Section& next) const {
  constexpr int kMostDetours = 64;
  const Scale scale(std::max(reach_of(section), reach_of(next)));
  if (walls_.empty() || !(scale.step > 0)) return std::nullopt;
  const std::vector<vec3> line = samples_of(section, next, scale);
  int detours = 0;
  for (std::size_t reached = 0; reached + 1 < line.size() && detours < kMostDetours;) {
    if (is_clear(line[reached], line[reached + 1], scale)) {
      ++reached;
    } else if (++detours; !finds_leap(line, reached, scale) && !finds_way_round(line, reached, scale)) {
      return line[reached];
    }
  }
  return std::nullopt;
}

}  // namespace paddock
