#include "paddock/games/kartrider/joins.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>
#include "paddock/compare/gameplay.h"
#include "paddock/compare/pairing.h"

namespace paddock::kartrider {
namespace {

/// The last gate of each way but the first, with that of the first.
std::vector<std::pair<Index, Index>> later_ways_into_joins(const Course& course) {
  std::vector<std::pair<Index, Index>> pairs;
  std::map<Index, Index> first_into;
  for (const Index gate : gates_in_walking_order(course)) {
    const std::vector<Index>& next = course.sections[gate].next;
    if (next.empty()) continue;
    if (const Index first = first_into.try_emplace(next.front(), gate).first->second; first != gate)
      pairs.emplace_back(gate, first);
  }
  return pairs;
}

/// Its ends hang from gates, and may have been moved with them.
bool is_copy_of(const std::vector<Pose>& line, const Section& first, const Course& original) {
  const auto middle_of = [](const std::vector<Pose>& poses) {
    return std::span(poses).subspan(1, std::max<std::size_t>(poses.size(), 2) - 2);
  };
  const auto starts_alike = [&](const Section& section) { return poses_alike(section.line.front(), line.front()); };
  const auto is_the_same = [&](const Section& section) { return lines_alike(section.line, line); };
  // A way that an earlier repack has closed with a gate has a line of its own there.
  const auto starts_alike_into_a_join = [&](const Section& section) {
    return starts_alike(section) && std::ranges::count(original.sections, section.next, &Section::next) > 1;
  };
  const bool is_as_first =
      line.size() == first.line.size() && lines_alike(middle_of(line), middle_of(first.line)) &&
      (line.size() > 2 || starts_alike(first) || std::ranges::any_of(original.sections, starts_alike_into_a_join));
  if (is_as_first) return true;
  // Only a copy can have been in the original twice.
  return std::ranges::count_if(original.sections, is_the_same) > 1;
}

double free_number_after(const Course& course, double number) {
  double above = std::floor(number) + 1;
  for (const Section& section : course.sections) {
    if (section.number > number) above = std::min(above, *section.number);
  }
  return (number + above) / 2;
}

/// It is the joining gate's twin, so whoever passes the one passes the other.
void add_closing_gate(Course& course, Index gate) {
  // More than a kart covers in a frame, in case the game passes only one gate at a time.
  constexpr float kGap = 4;
  Section& way = course.sections[gate];
  const Section& join = course.sections[way.next.front()];
  const vec3 arrival = join.line.front().position;
  const vec3 back = -join.normal * std::min(kGap, glm::distance(way.line.front().position, arrival) / 4);
  Section closing{.gate = join.gate, .normal = join.normal, .line = {{arrival + back, join.normal}}, .next = way.next};
  for (Triangle& triangle : closing.gate) {
    for (vec3& corner : triangle) corner += back;
  }
  if (way.number) closing.number = free_number_after(course, *way.number);
  if (way.line.size() > 1 && glm::distance(way.line.back().position, arrival) < reach_of(join)) way.line.pop_back();
  way.line.push_back(closing.line.front());
  way.next = {static_cast<Index>(course.sections.size())};
  course.sections.push_back(std::move(closing));
}

}  // namespace

std::vector<std::string> fit_lines_to_joins(Course& course, const Course& original) {
  std::vector<std::string> closed;
  for (const auto& [gate, first] : later_ways_into_joins(course)) {
    const Section& way = course.sections[gate];
    // Ways that join only to part again at once have no one gate in common.
    if (way.next.size() > 1 || is_copy_of(way.line, course.sections[first], original)) continue;
    add_closing_gate(course, gate);
    closed.push_back(
        fmt::format("{} gets {}", gate_label(course, gate), gate_label(course, course.sections.size() - 1)));
  }
  share_lines_at_joins(course);
  return closed;
}

void share_lines_at_joins(Course& course) {
  for (const auto& [gate, first] : later_ways_into_joins(course)) {
    const Section& way = course.sections[gate];
    if (way.next.size() == 1 || is_copy_of(way.line, course.sections[first], {}))
      course.sections[gate].line = course.sections[first].line;
  }
}

}  // namespace paddock::kartrider
