#include "paddock/games/kartrider/one_s_course.h"

#include <algorithm>

#include "paddock/base/error.h"
#include "paddock/compare/gameplay.h"
#include "paddock/scene/transform.h"

namespace paddock::kartrider {
namespace {

/// A stretch of course: the sections by which it is entered, and those by which it is left.
struct Stretch {
  std::vector<Index> first;
  std::vector<Index> last;
};

std::optional<std::size_t> find_element(const one_s::TrackObject& road, const std::string& name) {
  const auto found = std::ranges::find(road.elements, name, &one_s::RoadElement::name);
  return name.empty() || found == road.elements.end() ? std::nullopt
                                                      : std::optional<std::size_t>(found - road.elements.begin());
}

Pose to_pose(const one_s::RoadElement::Frame& frame, float sense) {
  if (!is_finite(frame.position)) throw Error("a centre line is not finite");
  return {from_z_up(frame.position), normalize_or(from_z_up(frame.direction * sense), {0, 0, 1}),
          normalize_or(from_z_up(frame.up), kUp)};
}

class CourseBuilder {
 public:
  explicit CourseBuilder(const one_s::TrackContainer& track) : track_(track) {}

  Course build(const XmlElement& xml, bool turn_round) {
    const Stretch whole = walk_course(xml);
    if (whole.first.empty()) throw Error("it names no road");
    link(whole.last, whole.first);
    const auto is_numbered = [](const Section& section) { return section.number >= 0.0; };
    if (!std::ranges::all_of(course_.sections, is_numbered)) {
      for (Section& section : course_.sections) section.number.reset();
    }
    if (turn_round) course_ = turned_round(course_);
    course_.grid = start_grid_of(course_);
    return std::move(course_);
  }

 private:
  void link(const std::vector<Index>& from, const std::vector<Index>& to) {
    // Turning the course round gives each of `to` a copy of a line.
    for (const Index section : from) count_points(to.size() + (to.size() - 1) * course_.sections[section].line.size());

    for (const Index section : from) course_.sections[section].next = to;
  }

  void count_points(std::size_t more) {
    points_ += more;
    if (points_ > limits::kRoutePoints || course_.sections.size() > limits::kGates) {
      throw Error(fmt::format("it is past the limit of {} gates or {} points", limits::kGates, limits::kRoutePoints));
    }
  }

  Stretch walk_course(const XmlElement& xml) {
    Stretch whole;
    for (const XmlElement& child : xml.children) {
      const Stretch part = child.is("road") ? walk_road(child) : child.is("branch") ? walk_branch(child) : Stretch{};
      if (part.first.empty()) continue;
      if (whole.first.empty()) whole.first = part.first;
      link(whole.last, part.first);
      whole.last = part.last;
    }
    return whole;
  }

  Stretch walk_branch(const XmlElement& xml) {
    Stretch all;
    for (const XmlElement& child : xml.children) {
      const Stretch way = child.is("course") ? walk_course(child) : Stretch{};
      all.first.insert(all.first.end(), way.first.begin(), way.first.end());
      all.last.insert(all.last.end(), way.last.begin(), way.last.end());
    }
    // The game merges the ways' last sections. Each keeps its own gate here, and takes the first one's line.
    for (std::size_t i = 1; i < all.last.size(); ++i) {
      course_.sections[all.last[i]].line = course_.sections[all.last[0]].line;
      count_points(course_.sections[all.last[0]].line.size());
    }
    return all;
  }

  /// Of roads that share a name, the one that has most of the named elements.
  const one_s::TrackObject& find_road(const XmlElement& xml) const {
    const std::string name = xml.attribute("name");
    const one_s::TrackObject* best = nullptr;
    int best_score = -1;
    for (const one_s::TrackObject* road : track_.objects) {
      if (road->type != one_s::Class::ToRoad || road->name != name || road->elements.empty()) continue;
      const int score =
          (find_element(*road, xml.attribute("start")) ? 1 : 0) + (find_element(*road, xml.attribute("end")) ? 1 : 0);
      if (score > best_score) best = road;
      best_score = std::max(score, best_score);
    }
    if (!best) throw Error(fmt::format("the road \"{}\" is not in the file", name));
    return *best;
  }

  Stretch walk_road(const XmlElement& xml) {
    const one_s::TrackObject& road = find_road(xml);
    const std::size_t count = road.elements.size();
    const std::string sense = fold_case(xml.attribute("reverse"));
    const bool reverse = sense == "1" || sense == "true" || sense == "yes";
    const std::size_t step = reverse ? count - 1 : 1;
    const std::size_t start = find_element(road, xml.attribute("start")).value_or(0);
    const bool goes_round = road.cyclic && start != 0 && !find_attribute(xml.attributes, "end");
    const std::size_t end =
        find_element(road, xml.attribute("end")).value_or(goes_round ? (start + count - step) % count : count - 1);
    const std::optional<std::size_t> finish = find_element(road, xml.attribute("final"));

    Stretch stretch;
    for (std::size_t at = start;; at = (at + step) % count) {
      const one_s::RoadElement& line_from = road.elements[reverse ? (at + step) % count : at];
      const Index section = append(course_.sections, make_section(road.elements[at], line_from, reverse));
      if (at == finish) course_.finish = section;
      if (stretch.first.empty()) stretch.first = {section};
      link(stretch.last, {section});
      stretch.last = {section};
      if (at == end) return stretch;
    }
  }

  Section make_section(const one_s::RoadElement& element, const one_s::RoadElement& line_from, bool reverse) {
    if (element.frames.empty() || line_from.frames.empty()) throw Error("a road element has no centre line");
    count_points(line_from.frames.size() + element.gate.size());
    const float sense = reverse ? -1 : 1;
    Section section{.name = element.name, .tag = element.tag, .normal = to_pose(element.frames[0], sense).forward};
    if (element.name.starts_with(kEditedGate))
      section.number = parse_number(std::string_view(element.name).substr(kEditedGate.size()));
    for (const auto& corners : element.gate) {
      Triangle& triangle = section.gate.emplace_back();
      for (std::size_t i = 0; i < corners.size(); ++i) {
        if (corners[i] >= element.points.size() || !is_finite(element.points[corners[i]]))
          throw Error("a gate has a bad corner");
        triangle[i] = from_z_up(element.points[corners[i]]);
      }
    }
    for (const one_s::RoadElement::Frame& frame : line_from.frames) section.line.push_back(to_pose(frame, sense));
    if (reverse) std::ranges::reverse(section.line);
    return section;
  }

  const one_s::TrackContainer& track_;
  Course course_;
  std::size_t points_ = 0;
};

}  // namespace

std::vector<Pose> start_grid_of(const Course& course) {
  const Pose& line = course.sections.front().line.front();
  const vec3 left = normalize_or(glm::cross(-line.forward, kUp), {1, 0, 0});
  const vec3 up = normalize_or(glm::cross(left, -line.forward), kUp);
  std::vector<Pose> grid;
  for (const float offset : {0.0F, -2.0F, 2.0F, -4.0F, 4.0F, -6.0F, 6.0F, -8.0F})
    grid.push_back({line.position - 0.5F * line.forward + offset * left, line.forward, up});
  return grid;
}

void interpret_course(Scene& scene) {
  if (!scene.course) return;
  // The game's own ray starts 10 above a starting place, and is 100 long.
  scene.course->grid_search = GroundSearch{.above = 10, .below = 90};
}

Course turned_round(const Course& course, Index start) {
  const std::vector<Section>& sections = course.sections;
  const auto count = static_cast<Index>(sections.size());
  const auto place_of = [&](Index gate) { return (start + count - gate) % count; };
  Course turned{.sections = std::vector<Section>(count)};
  if (course.finish != 0) turned.finish = place_of(sections[course.finish].next.front());
  // In this order, the first way of each branch stays the first.
  for (const Index from : gates_in_walking_order(course)) {
    for (const Index to : sections[from].next) {
      Section& section = turned.sections[place_of(to)];
      if (section.next.empty()) {
        section = {sections[to].name,
                   sections[from].tag,
                   sections[to].gate,
                   vec3(0) - sections[to].normal,
                   {sections[from].line.rbegin(), sections[from].line.rend()}};
        for (Pose& pose : section.line) pose.forward = vec3(0) - pose.forward;
      }
      section.next.push_back(place_of(from));
    }
  }
  return turned;
}

Course turned_round(const Course& course) { return turned_round(course, course.sections[0].next.front()); }

std::optional<Course> build_course(const one_s::TrackContainer& track, const XmlElement& course, bool turn_round,
                                   std::string& problem) {
  try {
    return CourseBuilder(track).build(course, turn_round);
  } catch (const Error& error) {
    problem = error.what();
    return std::nullopt;
  }
}

}  // namespace paddock::kartrider
