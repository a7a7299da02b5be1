// A line is followed as a racer is: from the gate that it last passed, only the next ones count. Where it never passes
// those, but does pass one a little further on, it has missed a gate. Where it passes no more gates and yet goes a long
// way, it has left the course.
#include "paddock/audit/driving_lines.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "paddock/scene/world_faces.h"

namespace paddock {
namespace {

/// How many gates in a row may be missed before the line counts as lost.
constexpr int kMostSkippedGates = 4;
constexpr std::size_t kMostMisses = 3;
/// Of a line's length: what may come after its last gate, and what may lie over no ground, as in a jump.
constexpr double kLongestTail = 0.25, kMostInTheAir = 0.15;
/// Of a lap's gates. A shortcut has fewer than the main line.
constexpr double kFewestGates = 0.6;
/// Metres from a point within which there must be ground.
constexpr float kGroundAbove = 2, kGroundBelow = 10;

struct Crossing {
  std::size_t point = 0;  ///< The end of the step that goes through.
  Index gate = 0;
};

std::optional<Crossing> first_crossing(const Course& course, const std::set<Index>& gates, std::span<const vec3> points,
                                       std::size_t from) {
  for (std::size_t i = std::max<std::size_t>(from, 1); i < points.size(); ++i) {
    for (const Index gate : gates) {
      const auto is_pierced = [&](const Triangle& facet) { return pierces(points[i - 1], points[i], facet); };
      if (std::ranges::any_of(course.sections[gate].gate, is_pierced)) return Crossing{i, gate};
    }
  }
  return std::nullopt;
}

std::set<Index> gates_after(const Course& course, const std::set<Index>& gates) {
  std::set<Index> after;
  for (const Index gate : gates) after.insert(course.sections[gate].next.begin(), course.sections[gate].next.end());
  return after;
}

double length_of_line(std::span<const vec3> points) {
  double length = 0;
  for (std::size_t i = 1; i < points.size(); ++i) length += glm::distance(dvec3(points[i - 1]), dvec3(points[i]));
  return length;
}

}  // namespace

DrivingLineAudit::DrivingLineAudit(const ClassifiedScene& classified)
    : scene_(classified.scene),
      ground_(triangles_with_tag(classified, Tag::ground)),
      metre_(scene_.unit * (scene_.facts.metre > 0 ? scene_.facts.metre : 1)) {}

void DrivingLineAudit::check_gates(const Course& course, const std::string& name, std::span<const vec3> points,
                                   std::vector<Finding>& findings) const {
  const auto note = [&](const char* kind, vec3 position, const std::string& problem) {
    findings.push_back({kind, Severity::warning, position, fmt::format("the driver's line {} {}", name, problem)});
  };
  // It may begin on either side of the start line, or anywhere else.
  std::set<Index> expected;
  for (Index gate = 0; gate < course.sections.size(); ++gate) expected.insert(gate);
  std::optional<Crossing> last = first_crossing(course, expected, points, 0);
  if (!last) return note("line_off_course", points.front(), "passes no gate");

  std::set<Index> passed{last->gate};
  const double half_a_lap = main_line_length(course) / 2;
  // One step may pass several gates, but no more than there are.
  for (std::size_t in_one_step = 0; in_one_step <= course.sections.size() && findings.size() < kMostMisses;) {
    const Section& section = course.sections[last->gate];
    expected = gates_after(course, {last->gate});
    if (expected.empty()) break;
    std::optional<Crossing> next = section.warps() ? Crossing{last->point, section.next.front()}
                                                   : first_crossing(course, expected, points, last->point);
    // A line of several laps may pass in a later one the gate that it misses in this one.
    std::set<Index> further = expected;
    const std::span<const vec3> before_next = next ? points.first(next->point) : points;
    const bool took_long =
        !next || length_of_line(before_next.subspan(std::min(last->point, before_next.size()))) > half_a_lap;
    for (int skipped = 0; took_long && skipped < kMostSkippedGates; ++skipped) {
      further = gates_after(course, further);
      // On a short course, that has come round to where the line is.
      if (further.contains(last->gate)) break;
      const std::optional<Crossing> later = first_crossing(course, further, before_next, last->point);
      if (!later) continue;
      const Index missed = section.next.front();
      note("line_misses_gate", bounds_of(course.sections[missed].gate).centre(), fmt::format("misses gate {}", missed));
      next = later;
      break;
    }
    if (!next) break;
    in_one_step = next->point == last->point ? in_one_step + 1 : 0;
    last = next;
    passed.insert(last->gate);
  }
  if (findings.size() >= kMostMisses) return;
  const std::size_t in_a_lap = main_line(course).size();
  if (!expected.empty() && length_of_line(points.subspan(last->point)) > kLongestTail * length_of_line(points)) {
    note("line_off_course", points[last->point], fmt::format("passes no gate after gate {}", last->gate));
  } else if (static_cast<double>(passed.size()) < kFewestGates * static_cast<double>(in_a_lap)) {
    note("line_off_course", points.back(), fmt::format("ends after only {} of {} gates", passed.size(), in_a_lap));
  }
}

void DrivingLineAudit::check_ground(const std::string& name, std::span<const vec3> points,
                                    std::vector<Finding>& findings) const {
  std::size_t in_the_air = 0, in_a_row = 0, longest = 0, longest_start = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    in_a_row = ground_.highest(points[i], kGroundAbove * metre_, kGroundBelow * metre_) ? 0 : in_a_row + 1;
    in_the_air += in_a_row > 0 ? 1 : 0;
    if (in_a_row <= longest) continue;
    longest = in_a_row;
    longest_start = i + 1 - in_a_row;
  }
  if (static_cast<double>(in_the_air) <= kMostInTheAir * static_cast<double>(points.size())) return;
  findings.push_back(
      {"line_off_ground", Severity::warning, points[longest_start],
       fmt::format("the driver's line {} has no ground under {} of its {} points", name, in_the_air, points.size())});
}

std::vector<Finding> DrivingLineAudit::check(const std::string& name, std::span<const vec3> points) const {
  std::vector<Finding> findings;
  if (points.empty())
    return {{"line_off_course", Severity::warning, vec3(0), fmt::format("the driver's line {} is empty", name)}};
  if (scene_.course) check_gates(*scene_.course, name, points, findings);
  check_ground(name, points, findings);
  return findings;
}

}  // namespace paddock
