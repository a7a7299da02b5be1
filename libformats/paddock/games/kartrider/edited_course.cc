#include "paddock/games/kartrider/edited_course.h"

#include <algorithm>
#include <set>

#include "paddock/base/error.h"
#include "paddock/compare/gameplay.h"
#include "paddock/games/kartrider/catalogue.h"
#include "paddock/games/kartrider/joins.h"
#include "paddock/games/kartrider/one_s_course.h"
#include "paddock/scene/transform.h"

namespace paddock::kartrider {
namespace {

/// The game tests exactly two triangles, so any other shape becomes the rectangle around it.
std::vector<Triangle> rectangle_around(const Section& section) {
  const dmat4 frame = to_matrix(frame_of(section)), back = glm::inverse(frame);
  Bounds box;
  for (const Triangle& triangle : section.gate) {
    for (const vec3 corner : triangle) box.add(transform_point(back, corner));
  }
  const auto corner = [&](float x, float y) { return transform_point(frame, box.size() * vec3(x, y, 0) / 2.0F); };
  return {{corner(-1, -1), corner(1, -1), corner(1, 1)}, {corner(-1, -1), corner(1, 1), corner(-1, 1)}};
}

one_s::RoadElement element_of(const Section& section, std::string name) {
  one_s::RoadElement element{.name = std::move(name), .tag = section.tag};
  for (const Triangle& triangle : section.gate) {
    auto& corners = element.gate.emplace_back();
    for (std::size_t i = 0; i < corners.size(); ++i) {
      corners[i] =
          static_cast<std::uint16_t>(std::ranges::find(element.points, to_z_up(triangle[i])) - element.points.begin());
      if (corners[i] == element.points.size()) element.points.push_back(to_z_up(triangle[i]));
    }
  }
  for (const Pose& pose : section.line)
    element.frames.push_back({to_z_up(pose.position), to_z_up(pose.forward), to_z_up(pose.up)});
  // The first frame's direction is the gate's normal too.
  element.frames.front().direction = to_z_up(section.normal);
  return element;
}

class CourseWalker {
 public:
  CourseWalker(const Course& course, const std::string& road_name)
      : course_(course), numbers_(distinct_gate_numbers(course)), road_name_(road_name) {}

  std::string element_name(Index gate) const { return fmt::format("{}{:.9g}", kEditedGate, numbers_[gate]); }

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

  [[noreturn]] void refuse(Index gate) const {
    throw Error(fmt::format("must be one ring, whose branches each have a gate and join again; gate {} does not fit",
                            gate_label(course_, gate)));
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
  std::vector<double> numbers_;
  const std::string& road_name_;
};

struct WrittenCourse {
  one_s::TrackObject road;
  std::vector<XmlElement> steps;
};

WrittenCourse walk_course(const Course& course, const std::string& road_name) {
  CourseWalker walker(course, road_name);
  WrittenCourse written{.road = {{one_s::Class::ToRoad}, road_name}, .steps = walker.walk(0, 0, 0)};
  written.road.cyclic = true;
  for (Index gate = 0; gate < course.sections.size(); ++gate) {
    if (!walker.met.contains(gate)) walker.refuse(gate);
    written.road.elements.push_back(element_of(course.sections[gate], walker.element_name(gate)));
  }
  return written;
}

/// Throws Error if the gates form no ring.
WrittenCourse walk_either_way(const Course& course, const std::string& road_name, bool is_turned_round) {
  // This also shows that the course can be turned round.
  WrittenCourse written = walk_course(course, road_name);
  return is_turned_round ? walk_course(turned_round(course), road_name) : written;
}

void restate_course(const TrackEdit& edit, Course& course, bool is_turned_round) {
  const std::optional<Course>& original = edit.original.scene().course;
  for (const std::string& gate : fit_lines_to_joins(course, original ? *original : Course()))
    edit.result.warnings.add(
        "the game has one line for all the ways into a gate, so these branches keep theirs by one more gate at their "
        "end",
        gate);
  for (Index gate = 0; gate < course.sections.size(); ++gate) {
    Section& section = course.sections[gate];
    section.name.clear();
    if (section.gate.size() != 2) {
      section.gate = rectangle_around(section);
      edit.result.warnings.add("a gate is two triangles, so these become the rectangle around them",
                               gate_label(course, gate));
    }
    // The frame at which a stored line begins has the direction of its gate.
    if (!is_turned_round) section.line.front().forward = section.normal;
    if (is_turned_round && !section.next.empty())
      section.line.back().forward = course.sections[section.next.front()].normal;
  }
  share_lines_at_joins(course);
}

/// The game lays it out by itself. One that has been left where it was, or has gone with gate 0, is no edit.
void refuse_edit_of_grid(const TrackEdit& edit, const Course& course) {
  constexpr float kNear = 0.05F;
  const auto is_like = [&](const std::vector<Pose>& grid) {
    return std::ranges::equal(course.grid, grid, [](const Pose& a, const Pose& b) {
      return glm::length((a.position - b.position) * vec3(1, 0, 1)) < kNear &&
             glm::distance(a.forward, b.forward) < kNear;
    });
  };
  const std::optional<Course>& original = edit.original.scene().course;
  if (edit.was_exported(fingerprint_of_grid(course)) || (original && is_like(original->grid)) ||
      is_like(start_grid_of(course)) || is_like(grid_behind(course.sections[0])))
    return;
  edit.loss("grid").note("", "the game lays it out in its own way, behind gate 0");
}

}  // namespace

std::optional<one_s::TrackObject> write_course(const TrackEdit& edit, XmlElement& settings) {
  const std::optional<Course>& original = edit.original.scene().course;
  std::optional<Course>& course = edit.wanted().course;
  if (!course) return std::nullopt;
  course->route_guessed = false;
  refuse_edit_of_grid(edit, *course);
  const auto is_as_before = [&] {
    Differences differences;
    if (original) compare_gates(*original, *course, differences);
    return original && differences.empty();
  };
  if (is_as_before()) return std::nullopt;

  const bool has_own_reverse = track_key(edit.importer).is_reversed && settings.child("courseReverse") != nullptr;
  const bool is_turned_round = track_key(edit.importer).is_reversed && !has_own_reverse;
  restate_course(edit, *course, is_turned_round);
  if (is_as_before()) return std::nullopt;
  try {
    WrittenCourse written =
        walk_either_way(*course, has_own_reverse ? "editedRoadReverse" : "editedRoad", is_turned_round);
    child_named(settings, has_own_reverse ? "courseReverse" : "course").children = std::move(written.steps);
    return std::move(written.road);
  } catch (const Error& error) {
    edit.loss("course").note("gates", error.cause());
    const std::optional<int> laps = course->laps;
    course = original;
    if (course) course->laps = laps;
    return std::nullopt;
  }
}

}  // namespace paddock::kartrider
