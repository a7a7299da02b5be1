#include "paddock/report/route_gaps.h"

namespace paddock::report {

std::vector<RouteGap> gaps_in_main_line(const Course& course) {
  std::vector<RouteGap> gaps;
  for (const Index gate : main_line(course)) {
    const Section& section = course.sections[gate];
    if (section.next.empty()) continue;
    const Section& following = course.sections[section.next.front()];
    const float length = glm::distance(section.line.back().position, following.line.front().position);
    if (section.warps() || length > reach_of(following)) gaps.push_back({gate, length});
  }
  return gaps;
}

}  // namespace paddock::report
