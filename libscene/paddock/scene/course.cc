#include "paddock/scene/course.h"
#include <fmt/core.h>
#include <cassert>
#include <numeric>
#include <set>
#include "paddock.h"

namespace paddock {

bool Section::warps() const { return tag == PDK_WARP_TAG && !next.empty(); }

std::string gate_label(const Course& course, Index gate) {
  return fmt::format("{:.9g}", course.sections[gate].number.value_or(gate));
}

std::vector<double> distinct_gate_numbers(const Course& course) {
  std::vector<double> numbers;
  std::set<double> seen;
  for (Index gate = 0; gate < course.sections.size(); ++gate) {
    numbers.push_back(course.sections[gate].number.value_or(gate));
    seen.insert(numbers.back());
  }
  if (seen.size() < numbers.size() || (!seen.empty() && *seen.begin() != numbers.front()))
    std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

float reach_of(const Section& section) { return glm::length(bounds_of(section.gate).size()) / 2; }

std::vector<Pose> grid_behind(const Section& start) {
  assert(!start.line.empty());
  constexpr int kRows = 4;
  const float step = reach_of(start) / 8;
  const vec3 left = normalize_or(glm::cross(kUp, start.normal), {1, 0, 0});
  std::vector<Pose> grid;
  for (int row = 1; row <= kRows; ++row) {
    // Two slots to a row: one in the middle, and one to the left and the right in turn.
    for (const float side : {0.0F, row % 2 == 0 ? 1.0F : -1.0F})
      grid.push_back(
          {start.line.front().position + step * (side * left - static_cast<float>(row) * start.normal), start.normal});
  }
  return grid;
}

std::vector<Index> main_line(const Course& course) {
  std::vector<Index> order;
  std::vector<bool> seen(course.sections.size());
  for (Index at = 0; at < seen.size() && !seen[at];) {
    seen[at] = true;
    order.push_back(at);
    const auto& next = course.sections[at].next;
    at = next.empty() ? kNoIndex : next.front();
  }
  return order;
}

double main_line_length(const Course& course) {
  double length = 0;
  for (const Index index : main_line(course)) {
    const auto& line = course.sections[index].line;
    for (std::size_t i = 1; i < line.size(); ++i) {
      length += glm::distance(dvec3(line[i - 1].position), dvec3(line[i].position));
    }
  }
  return length;
}

}  // namespace paddock
