#include "paddock/games/kartrider/edited_course.h"

#include <algorithm>
#include <set>

#include "paddock/base/error.h"
#include "paddock/scene/transform.h"

namespace paddock::kartrider {
namespace {

bool points_alike(vec3 a, vec3 b) { return glm::distance(a, b) <= 5e-3F + 1e-5F * glm::length(a); }

bool sections_alike(const Section& a, const Section& b) {
  const Bounds x = bounds_of(a.gate), y = bounds_of(b.gate);
  return a.next == b.next && a.tag == b.tag && points_alike(x.centre(), y.centre()) &&
         glm::distance(x.size(), y.size()) < 0.05F && points_alike(a.normal, b.normal) &&
         std::ranges::equal(a.line, b.line, points_alike, &Pose::position, &Pose::position);
}

std::string element_name(Index gate) { return fmt::format("gate{}", gate); }

one_s::RoadElement element_of(const Section& section, Index number) {
  const auto stored = [](vec3 vector) { return transform_point(to_z_up_matrix(), vector); };
  // The game tests exactly two triangles, so any other shape becomes the rectangle around it.
  std::vector<Triangle> gate = section.gate;
  if (gate.size() != 2) {
    const dmat4 frame = to_matrix(frame_of(section));
    Bounds box;
    for (const Triangle& triangle : gate) {
      for (const vec3 corner : triangle) box.add(transform_point(glm::inverse(frame), corner));
    }
    const auto corner = [&](float x, float y) { return transform_point(frame, box.size() * vec3(x, y, 0) / 2.0F); };
    gate = {{corner(-1, -1), corner(1, -1), corner(1, 1)}, {corner(-1, -1), corner(1, 1), corner(-1, 1)}};
  }
  one_s::RoadElement element{.name = element_name(number), .tag = section.tag};
  for (const Triangle& triangle : gate) {
    auto& corners = element.gate.emplace_back();
    for (std::size_t i = 0; i < corners.size(); ++i) {
      corners[i] =
          static_cast<std::uint16_t>(std::ranges::find(element.points, stored(triangle[i])) - element.points.begin());
      if (corners[i] == element.points.size()) element.points.push_back(stored(triangle[i]));
    }
  }
  for (const Pose& pose : section.line)
    element.frames.push_back({stored(pose.position), stored(pose.forward), stored(pose.up)});
  // The first frame's direction is the gate's normal too.
  element.frames.front().direction = stored(section.normal);
  return element;
}

class CourseWalker {
 public:
  CourseWalker(const Course& course, const std::string& road_name) : course_(course), road_name_(road_name) {}

  /// From `gate` up to `end`, which is left out unless it is where the walk begins.
  std::vector<XmlElement> walk(Index gate, Index end, std::size_t depth) {
    std::vector<XmlElement> steps;
    for (Index last = kNoIndex; steps.empty() || gate != end;) {
      const std::vector<Index>& next = course_.sections[gate].next;
      if (next.empty() || depth > limits::kNesting / 4 || !met.insert(gate).second) refuse(gate);
      if (last == kNoIndex || gate != last + 1)
        steps.push_back({"road", "", {{"name", road_name_}, {"start", element_name(gate)}}});
      set_attribute(steps.back().attributes, "end", element_name(gate));
      if (gate != 0 && gate == course_.finish) set_attribute(steps.back().attributes, "final", element_name(gate));
      last = next.size() == 1 ? gate : kNoIndex;
      gate = next.size() == 1 ? next.front() : add_branch(steps, gate, depth);
    }
    return steps;
  }

  [[noreturn]] static void refuse(Index gate) {
    throw Error(
        fmt::format("KartRider needs the gates to form one ring, whose branches each have a gate and join again; gate "
                    "{} does not fit",
                    gate));
  }

  std::set<Index> met;

 private:
  /// The gates that are met by taking the first way each time, as far as the start.
  std::vector<Index> way_from(Index gate) const {
    std::vector<Index> way{gate};
    while (way.back() != 0 && way.size() <= course_.sections.size() && !course_.sections[way.back()].next.empty())
      way.push_back(course_.sections[way.back()].next.front());
    return way;
  }

  /// Returns the gate at which the ways join.
  Index add_branch(std::vector<XmlElement>& steps, Index fork, std::size_t depth) {
    const std::vector<Index>& firsts = course_.sections[fork].next;
    std::vector<Index> shared = way_from(firsts.front());
    for (const Index first : firsts) {
      const std::vector<Index> way = way_from(first);
      const std::set<Index> on_the_way(way.begin(), way.end());
      std::erase_if(shared, [&](Index gate) { return !on_the_way.contains(gate); });
    }
    if (shared.empty() || std::ranges::count(firsts, shared.front()) > 0) refuse(fork);
    XmlElement branch{"branch"};
    for (const Index first : firsts)
      branch.children.push_back({"course", "", {}, walk(first, shared.front(), depth + 1)});
    steps.push_back(std::move(branch));
    return shared.front();
  }

  const Course& course_;
  const std::string& road_name_;
};

}  // namespace

bool courses_alike(const Course& a, const Course& b) {
  return a.finish == b.finish && std::ranges::equal(a.sections, b.sections, sections_alike);
}

WrittenCourse write_course(const Course& course, const std::string& road_name) {
  CourseWalker walker(course, road_name);
  WrittenCourse written{.road = {{one_s::Class::ToRoad}, road_name}, .steps = walker.walk(0, 0, 0)};
  written.road.cyclic = true;
  for (Index gate = 0; gate < course.sections.size(); ++gate) {
    if (!walker.met.contains(gate)) CourseWalker::refuse(gate);
    written.road.elements.push_back(element_of(course.sections[gate], gate));
  }
  return written;
}

}  // namespace paddock::kartrider
