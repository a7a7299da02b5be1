#include "paddock/formats/gltf/gltf_course.h"

#include <algorithm>

#include "paddock/passes/course_from_route.h"
#include "paddock/passes/route.h"
#include "paddock/scene/transform.h"

namespace paddock::gltf {
namespace {

/// In the order of their numbers.
std::vector<const Object*> objects_for(Purpose purpose, std::span<const Object> objects) {
  std::vector<const Object*> found;
  for (const Object& object : objects) {
    if (object.purpose == purpose) found.push_back(&object);
  }
  std::ranges::stable_sort(found, {}, &Object::numbers);
  return found;
}

/// An export that is not for editing gives a gate's corners in world space, as they were when it was written.
std::vector<Triangle> corners_in_extras(const Object& gate) {
  const std::vector<Value> corners = items(member(gate.extras, extra::kTriangles));
  Section exported{.normal = normalize_or(vector_of(member(gate.extras, extra::kNormal)), {0, 0, 1})};
  for (std::size_t i = 0; i + 2 < corners.size(); i += 3)
    exported.gate.push_back({vector_of(corners[i]), vector_of(corners[i + 1]), vector_of(corners[i + 2])});
  const dmat4 moved = gate.world * glm::inverse(to_matrix(frame_of(exported)));
  for (Triangle& triangle : exported.gate) {
    for (vec3& corner : triangle) {
      const vec3 now = transform_point(moved, corner);
      if (glm::distance(now, corner) > 1e-5F * (glm::length(corner) + 1)) corner = now;
    }
  }
  return exported.gate;
}

std::vector<Triangle> gate_triangles(const Object& gate, std::span<const Object> objects, Surfaces& surfaces,
                                     Colliders& colliders) {
  if (gate.mesh >= 0) return surfaces.triangles_of(gate.mesh, gate.world);
  std::vector<Triangle> of_parts;
  for (const Index index : gate.parts) {
    if (const Object& part = objects[index]; part.mesh >= 0)
      std::ranges::copy(surfaces.triangles_of(part.mesh, part.world), std::back_inserter(of_parts));
  }
  if (!of_parts.empty()) return of_parts;
  if (text_of(member(gate.extras, extra::kRole)) == node_role::kGate) return corners_in_extras(gate);
  of_parts = colliders.trigger_of(gate);
  for (const Index index : gate.parts)
    std::ranges::copy(colliders.trigger_of(objects[index]), std::back_inserter(of_parts));
  if (!of_parts.empty()) return of_parts;
  const auto corner = [&](float x, float y) { return transform_point(gate.world, {x, y, 0}); };
  return {{corner(-1, -1), corner(1, -1), corner(1, 1)}, {corner(-1, -1), corner(1, 1), corner(-1, 1)}};
}

class CourseReader {
 public:
  CourseReader(std::span<const Object> objects, Surfaces& surfaces, Colliders& colliders, Warnings& warnings)
      : objects_(objects),
        gates_(objects_for(Purpose::gate, objects)),
        points_(objects_for(Purpose::route_point, objects)),
        has_hanging_points_(
            std::ranges::any_of(points_, [](const Object* point) { return point->parent != kNoIndex; })),
        surfaces_(surfaces),
        colliders_(colliders),
        warnings_(warnings) {
    const std::vector<const Object*> routes = objects_for(Purpose::route, objects);
    if (!routes.empty()) route_ = routes.front();
  }

  std::optional<Course> read() {
    if (gates_.size() > limits::kGates)
      throw Error(fmt::format("it has more than the limit of {} gates", limits::kGates));
    std::vector<vec3> loop;
    for (const Object* point : points_) {
      if (point->numbers.size() == 1) loop.push_back(pose_of(*point).position);
    }
    if (gates_.empty() && loop.size() < 3) {
      warn_of_misspelt_gates();
      return std::nullopt;
    }
    if (gates_.empty()) {
      course_ = course_along(loop, route_tag("open") != nullptr, nullptr);
    } else {
      add_gates();
      if (route_tag("open") && course_.finish == 0) end_the_main_line();
      add_lines();
      if (loop.size() >= 3) follow(loop);
    }
    for (const Object* slot : objects_for(Purpose::grid, objects_)) course_.grid.push_back(pose_of(*slot));
    read_settings();
    return std::move(course_);
  }

 private:
  void warn_of_misspelt_gates() {
    const Glob like_a_gate("gate*[0-9]"), well_spelt("gate [0-9]*");
    for (const Object& object : objects_) {
      if (object.mesh < 0 && like_a_gate.matches(object.name.base) && !well_spelt.matches(object.name.base))
        warnings_.add("there is no course, as a gate's name is \"gate\", a space and a number", object.name.base);
    }
  }

  const std::string* route_tag(std::string_view word) const {
    return route_ ? find_attribute(route_->name.tags, word) : nullptr;
  }

  /// The first gate whose number is at least that.
  Index gate_from(double number) const {
    return static_cast<Index>(
        std::ranges::lower_bound(gates_, number, {}, [](const Object* gate) { return gate->numbers[0]; }) -
        gates_.begin());
  }

  std::vector<Index> following(Index index) const {
    const Object& gate = *gates_[index];
    const auto count = static_cast<Index>(gates_.size());
    std::vector<Index> next;
    // A gate that has been deleted gives way to the one after it.
    const std::string* listed = find_attribute(gate.name.tags, "next");
    for (const std::string& number : listed ? split(*listed, '/') : std::vector<std::string>()) {
      if (const std::optional<double> value = parse_number(number)) next.push_back(gate_from(*value) % count);
    }
    const Value stored = member(gate.extras, extra::kNext);
    for (const Value number : items(stored)) next.push_back(gate_from(number_of(number)) % count);
    return listed || member(gate.extras, extra::kTriangles).json().is_array() ? next : std::vector{(index + 1) % count};
  }

  void add_gates() {
    for (Index i = 0; i < gates_.size(); ++i) {
      const Object& gate = *gates_[i];
      const std::string* tag = find_attribute(gate.name.tags, "tag");
      Section& section = course_.sections.emplace_back(Section{text_of(member(gate.extras, extra::kSourceName)),
                                                               tag ? *tag : text_of(member(gate.extras, extra::kTag)),
                                                               gate_triangles(gate, objects_, surfaces_, colliders_),
                                                               pose_of(gate).forward,
                                                               {},
                                                               following(i),
                                                               gate.numbers[0]});
      if (find_attribute(gate.name.tags, "finish")) course_.finish = i;
      if (section.gate.empty()) continue;
      // A plane that was stood up by hand may have its +Z anywhere.
      const vec3 across = normalize_or(area_normal(*std::ranges::max_element(section.gate, {}, area)), section.normal);
      if (std::abs(glm::dot(across, section.normal)) < 0.1F && member(gate.extras, extra::kRole).is_null())
        section.normal = across;
    }
  }

  /// Its last gate still leads to the first, as KartRider needs a ring.
  void end_the_main_line() {
    const Index last = main_line(course_).back();
    if (!course_.sections[last].next.empty()) course_.finish = last;
  }

  vec3 middle_of(Index gate) const {
    return course_.sections[gate].gate.empty() ? pose_of(*gates_[gate]).position
                                               : bounds_of(course_.sections[gate].gate).centre();
  }

  void add_stored_lines() {
    const dmat3 turn(route_->world);
    for (const Value stored : items(member(route_->extras, extra::kSections))) {
      const Index gate = gate_from(number_of(member(stored, "gate")));
      std::vector<vec3> points;
      for (const Value point : items(member(stored, "points")))
        points.push_back(transform_point(route_->world, vector_of(point)));
      if (gate == gates_.size() || points.empty()) continue;
      std::vector<Pose>& line = course_.sections[gate].line = line_through(points, course_.sections[gate].normal);
      for (std::size_t i = 0; i < line.size(); ++i) {
        line[i].forward = normalize_or(turn * dvec3(vector_of(item(member(stored, "forwards"), i))), line[i].forward);
        line[i].up = normalize_or(turn * dvec3(vector_of(item(member(stored, "ups"), i))), kUp);
      }
    }
  }

  /// When Blender deletes a gate, the points that hung from it jump to the origin.
  bool has_lost_its_gate(const Object& point) const {
    if (!route_ || point.parent != kNoIndex || !has_hanging_points_) return false;
    const Index own = gate_from(point.numbers[0]);
    if (own == gates_.size() || gates_[own]->numbers[0] != point.numbers[0]) return true;
    const vec3 place = pose_of(point).position;
    const auto is_nearer = [&](Index gate) { return glm::distance(place, middle_of(gate)) < glm::length(place); };
    return glm::length(place) < reach_of(course_.sections[own]) && !is_nearer(own) &&
           std::ranges::none_of(course_.sections[own].next, is_nearer);
  }

  void add_lines() {
    if (route_) add_stored_lines();
    // An export hangs every point from something, and turns it along the road.
    std::vector<bool> is_by_hand(gates_.size());
    for (Index i = 0; i < gates_.size(); ++i) is_by_hand[i] = course_.sections[i].line.empty();
    for (const Object* point : points_) {
      if (point->numbers.size() < 2 || has_lost_its_gate(*point)) continue;
      // The points of a gate that has been deleted go to the one before it.
      const Index gate = std::max<Index>(gate_from(std::nextafter(point->numbers[0], limits::kCoordinate)), 1) - 1;
      course_.sections[gate].line.push_back(pose_of(*point));
      if (point->parent != kNoIndex || !point->extras.is_null()) is_by_hand[gate] = false;
    }
    course_.route_guessed =
        std::ranges::all_of(course_.sections, [](const Section& section) { return section.line.empty(); });
    const std::vector<Index> predecessors = find_predecessors();
    for (Index i = 0; i < gates_.size(); ++i) {
      if (is_by_hand[i]) turn_along_the_course(i, predecessors[i]);
    }
    for (Index i = 0; i < gates_.size(); ++i) {
      if (course_.sections[i].line.empty()) {
        add_line_to_new_gate(i, predecessors[i]);
      } else if (is_by_hand[i]) {
        complete_line(i);
      }
    }
  }

  /// For each gate, one that leads to it; by its main line, if there is such a one.
  std::vector<Index> find_predecessors() const {
    std::vector<Index> predecessors(gates_.size());
    for (Index gate = 0; gate < gates_.size(); ++gate) predecessors[gate] = (gate + gates_.size() - 1) % gates_.size();
    for (const bool by_main_line : {false, true}) {
      for (Index gate = gates_.size(); gate-- > 0;) {
        for (const Index next : course_.sections[gate].next) {
          if ((next == course_.sections[gate].next.front()) == by_main_line) predecessors[next] = gate;
        }
      }
    }
    return predecessors;
  }

  vec3 middle_after(Index gate) const {
    return middle_of(course_.sections[gate].next.empty() ? gate : course_.sections[gate].next.front());
  }

  void turn_along_the_course(Index gate, Index before) {
    // Nobody drives from the finish back to the start.
    const auto way = [&](Index from, vec3 to) {
      const std::vector<Index>& next = course_.sections[from].next;
      const bool is_way_back = from != 0 && from == course_.finish && next == std::vector<Index>{0};
      return is_way_back ? vec3(0) : normalize_or(to - middle_of(from), vec3(0));
    };
    const vec3 way_in = way(before, middle_of(gate)), way_out = way(gate, middle_after(gate));
    vec3& normal = course_.sections[gate].normal;
    if (glm::dot(normal, way_in + way_out) < -0.01F) normal = vec3(0) - normal;
  }

  /// Points that were placed by hand face anywhere, and may stop short of the next gate.
  void complete_line(Index gate) {
    Section& section = course_.sections[gate];
    std::vector<vec3> points;
    points.reserve(section.line.size() + 1);
    for (const Pose& pose : section.line) points.push_back(pose.position);
    if (!section.next.empty()) {
      const Section& next = course_.sections[section.next.front()];
      const bool has_start = !next.line.empty() && !next.line_floats;
      const vec3 middle = middle_after(gate),
                 end = has_start ? next.line.front().position : vec3(middle.x, points.back().y, middle.z);
      if (glm::distance(points.back(), end) > reach_of(next)) points.push_back(end);
    }
    section.line = line_through(points, section.normal);
  }

  /// A gate without points of its own takes over the rest of the line that runs through it. On a branch there is no
  /// such line, and it heads for the next gate.
  void add_line_to_new_gate(Index index, Index before) {
    Section& section = course_.sections[index];
    const Section& previous = course_.sections[before];
    const vec3 middle = middle_of(index);
    if (previous.line.empty() || previous.line_floats || previous.next.empty() || previous.next.front() != index) {
      section.line = line_through(std::array{middle, middle_after(index)}, section.normal);
      section.line_floats = true;
      return;
    }
    std::vector<Pose>& earlier = course_.sections[before].line;
    const auto is_past = [&](const Pose& pose) { return glm::dot(pose.position - middle, section.normal) > 0; };
    const auto rest = std::find_if_not(earlier.rbegin(), earlier.rend() - 1, is_past).base();
    const Pose foot{{middle.x, (rest - 1)->position.y, middle.z}, section.normal};
    section.line = {foot};
    section.line.insert(section.line.end(), rest, earlier.end());
    earlier.erase(rest, earlier.end());
    earlier.push_back(foot);
  }

  void follow(std::span<const vec3> loop) {
    try {
      replace_route(course_, loop);
    } catch (const Error& error) {
      warnings_.add(fmt::format("the route's points are not used, because {}", error.what()));
    }
  }

  void read_settings() {
    if (!route_) return;
    constexpr double kMostLaps = 1000;
    const std::string* tag = route_tag("laps");
    const double laps = tag ? parse_number(*tag).value_or(0) : number_of(member(route_->extras, extra::kLaps));
    if (laps >= 1 && laps <= kMostLaps) course_.laps = static_cast<int>(laps);
    course_.route_guessed =
        course_.route_guessed || route_tag("guessed") || flag_of(member(route_->extras, extra::kGuessed));
    const Index finish = gate_from(number_of(member(route_->extras, extra::kFinishGate)));
    if (finish != 0 && finish < gates_.size()) course_.finish = finish;
  }

  std::span<const Object> objects_;
  std::vector<const Object*> gates_, points_;
  bool has_hanging_points_;
  const Object* route_ = nullptr;
  Surfaces& surfaces_;
  Colliders& colliders_;
  Warnings& warnings_;
  Course course_;
};

}  // namespace

std::optional<Course> read_course(std::span<const Object> objects, Surfaces& surfaces, Colliders& colliders,
                                  Warnings& warnings) {
  return CourseReader(objects, surfaces, colliders, warnings).read();
}

}  // namespace paddock::gltf
