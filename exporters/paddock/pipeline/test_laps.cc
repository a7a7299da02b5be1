#include "paddock/pipeline/test_laps.h"

#include <fmt/core.h>

#include <algorithm>

#include "paddock/driving/autopilot.h"
#include "paddock/pack/pack_writer.h"

namespace paddock {
namespace {

/// For each gate, the one from which a walk from the start first comes to it.
std::vector<Index> ways_from_start(const Course& course) {
  std::vector<Index> came_from(course.sections.size(), kNoIndex), waiting{0};
  for (std::size_t i = 0; i < waiting.size(); ++i) {
    for (const Index next : course.sections[waiting[i]].next) {
      if (next == 0 || came_from[next] != kNoIndex) continue;
      came_from[next] = waiting[i];
      waiting.push_back(next);
    }
  }
  return came_from;
}

/// Closes the other ways at each fork between the start and `gate`.
Course only_by(Course course, Index gate, std::span<const Index> came_from) {
  for (; came_from[gate] != kNoIndex; gate = came_from[gate]) {
    std::vector<Index>& next = course.sections[came_from[gate]].next;
    // A lap is counted at a fork that leads to the start, so that way must stay.
    if (std::ranges::count(next, 0) == 0) next = {gate};
  }
  return course;
}

/// Whether the course goes over a ledge, above the start of this way, in the last few stretches before it.
bool lies_below_a_ledge(const Course& course, Index gate, std::span<const Index> came_from) {
  constexpr int kStretches = 4;
  const float height = course.sections[gate].line.front().position.y;
  for (int back = 0; back < kStretches && came_from[gate] != kNoIndex; ++back) {
    gate = came_from[gate];
    const std::vector<Pose>& line = course.sections[gate].line;
    const auto is_ledge = [&](const Pose& top, const Pose& foot) {
      const vec3 step = foot.position - top.position;
      return top.position.y > height && -step.y > glm::length(drive::level(step));
    };
    if (std::ranges::adjacent_find(line, is_ledge) != line.end()) return true;
  }
  return false;
}

}  // namespace

std::vector<DrivenLap> drive_every_way(const ClassifiedScene& classified) {
  constexpr std::size_t kMostLaps = 100;
  const Course& course = classified.scene.course.value();
  std::vector<DrivenLap> laps;
  std::set<std::uint32_t> passed;
  const auto drive = [&](const ClassifiedScene& scene, std::string by_gate) {
    const Bytes bytes = make_pack({&scene, 1}, {.collision_only = true});
    drive::TestDrive lap = drive::test_drive(drive::Track(pdk::Pack::open_memory(bytes.data(), bytes.size()).scene(0)));
    passed.merge(lap.gates_passed);
    laps.push_back({std::string(name_of(lap.handling)), lap.seconds, lap.respawns, lap.position, lap.gate,
                    gate_label(course, lap.gate), std::move(by_gate)});
  };
  drive(classified, {});
  // Every other lap would stick in the same place.
  if (!laps.front().seconds) return laps;

  const std::vector<Index> came_from = ways_from_start(course);
  std::optional<ClassifiedScene> forced;
  for (Index gate = 0; gate < course.sections.size() && laps.size() < kMostLaps; ++gate) {
    if (came_from[gate] == kNoIndex || course.sections[came_from[gate]].next.size() == 1 || passed.contains(gate))
      continue;
    if (!forced) forced = classified;
    forced->scene.course = only_by(course, gate, came_from);
    drive(*forced, gate_label(course, gate));
    DrivenLap& lap = laps.back();
    if (lap.seconds || passed.contains(gate) || lap.gate == gate) continue;
    // The planner gives up wherever it sees that there is no way on, which may be long before the fork.
    lap.misses_the_way = true;
    lap.gate = came_from[gate];
    lap.gate_label = gate_label(course, lap.gate);
    lap.position = course.sections[lap.gate].line.front().position;
    lap.may_need_a_leap = lies_below_a_ledge(course, gate, came_from);
  }
  return laps;
}

std::optional<Finding> finding_of(const DrivenLap& lap) {
  if (lap.seconds && lap.respawns == 0) return std::nullopt;
  if (lap.may_need_a_leap) {
    return Finding{
        "needs_a_leap", Severity::info, lap.position,
        fmt::format(
            "the autopilot cannot get onto the way by gate {}, which may need a long leap from the ledge before it",
            lap.by_gate)};
  }
  if (lap.misses_the_way) {
    return Finding{
        "not_lapped", Severity::warning, lap.position,
        fmt::format("the autopilot finds no way from gate {} onto the branch by gate {}", lap.gate_label, lap.by_gate)};
  }
  return Finding{lap.seconds ? "respawned" : "not_lapped", Severity::warning, lap.position,
                 fmt::format("{}the autopilot {} here, after gate {}",
                             lap.by_gate.empty() ? "" : fmt::format("on the way by gate {}, ", lap.by_gate),
                             lap.seconds ? "had to respawn" : "got stuck", lap.gate_label)};
}

}  // namespace paddock
