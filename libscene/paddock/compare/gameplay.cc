#include "paddock/compare/gameplay.h"

#include <fmt/format.h>

#include <algorithm>

#include "paddock/compare/materials.h"
#include "paddock/compare/nearby.h"
#include "paddock/compare/pairing.h"
#include "paddock/compare/pictures.h"
#include "paddock/scene/name_tags.h"

namespace paddock {
namespace {

/// Of a unit vector that has been through a quaternion and a parent's frame.
constexpr double kDirectionRounding = 1e-4;

void compare_poses(const Subject& subject, const Pose& a, const Pose& b) {
  if (poses_alike(a, b)) return;
  const dmat4 x = matrix_of(a), y = matrix_of(b);
  subject.compare_vector("position", a.position, b.position, rounding_at(a.position, 0));
  subject.compare_vector("forward", x[2], y[2], kDirectionRounding);
  subject.compare_vector("up", x[1], y[1], kDirectionRounding);
}

/// A gate is crossed from either side, so the order of the corners means nothing.
bool gate_shapes_alike(const Section& a, const Section& b) {
  const auto covers = [lever = glm::length(bounds_of(a.gate).centre()) + reach_of(a)](const Section& x,
                                                                                      const Section& y) {
    NearbyItems waiting;
    for (Index i = 0; i < y.gate.size(); ++i) waiting.add(0, centroid(y.gate[i]), i);
    return std::ranges::all_of(x.gate, [&](const Triangle& triangle) {
      const double reach = rounding_at(centroid(triangle), lever);
      const auto has_its_corners = [&](Index other) {
        return std::ranges::all_of(triangle, [&](vec3 corner) {
          return std::ranges::any_of(y.gate[other], [&](vec3 point) { return glm::distance(corner, point) <= reach; });
        });
      };
      return area(triangle) == 0 || waiting.take(0, centroid(triangle), reach, has_its_corners) != kNoIndex;
    });
  };
  return covers(a, b) && covers(b, a);
}

/// By their places, and then in walking order, so that one new gate does not make all the later ones differ.
Pairing pair_gates(const Course& before, const Course& after) {
  Pairing pairing(before.sections.size(), after.sections.size());
  const auto middle = [](const Section& section) { return dvec3(bounds_of(section.gate).centre()); };
  const std::vector<Index> order = gates_in_walking_order(before);
  NearbyItems waiting;
  for (const Index i : gates_in_walking_order(after)) waiting.add(0, middle(after.sections[i]), i);
  for (const Index i : order) {
    const dvec3 place = middle(before.sections[i]);
    const double reach = rounding_at(place, glm::length(place));
    const Index other = waiting.take(0, place, reach, [&](Index k) {
      return (i == 0) == (k == 0) && glm::distance(place, middle(after.sections[k])) <= reach;
    });
    if (other != kNoIndex) pairing.join(i, other);
  }
  if (pairing.successors[0] == kNoIndex) pairing.join(0, 0);
  for (const Index i : order) {
    if (pairing.successors[i] == kNoIndex) continue;
    const std::vector<Index>&a = before.sections[i].next, &b = after.sections[pairing.successors[i]].next;
    for (std::size_t way = 0; way < std::min(a.size(), b.size()); ++way) {
      if (pairing.successors[a[way]] == kNoIndex && pairing.predecessors[b[way]] == kNoIndex)
        pairing.join(a[way], b[way]);
    }
  }
  return pairing;
}

void compare_sections(const Subject& gate, const Section& a, const Section& b, const Course& after,
                      const Pairing& pairing) {
  if (!a.name.empty() && !b.name.empty()) gate.compare_text("name", a.name, b.name);
  gate.compare_text("tag", a.tag, b.tag);
  if (!gate_shapes_alike(a, b)) {
    const vec3 from = bounds_of(a.gate).centre(), to = bounds_of(b.gate).centre();
    if (glm::distance(from, to) > rounding_at(from, glm::length(from))) {
      gate.note("position", vector_text(from), vector_text(to));
    } else {
      gate.note("shape", "differs");
    }
  }
  gate.compare_vector("direction", a.normal, b.normal, kDirectionRounding);
  if (!lines_alike(a.line, b.line)) gate.note("centre line", "differs");
  if (std::ranges::equal(a.next, b.next, {}, [&](Index next) { return pairing.successors[next]; })) return;
  std::vector<std::string> labels;
  labels.reserve(b.next.size());
  for (const Index next : b.next) labels.push_back(gate_label(after, next));
  gate.note("leads to", "other gates, whose numbers are now " + join(labels, ", "));
}

void compare_courses(const Course& a, const Course& b, Differences& differences) {
  compare_gates(a, b, differences);
  const Subject course(differences, "course");
  course.compare_text("laps", a.laps ? std::to_string(*a.laps) : "", b.laps ? std::to_string(*b.laps) : "");
  course.compare_flag("route guessed", a.route_guessed, b.route_guessed);
  course.compare_number("starting places", static_cast<double>(a.grid.size()), static_cast<double>(b.grid.size()));
  for (std::size_t i = 0; i < std::min(a.grid.size(), b.grid.size()); ++i)
    compare_poses({differences, "starting place", std::to_string(i)}, a.grid[i], b.grid[i]);
}

void compare_markers(std::span<const Marker> before, std::span<const Marker> after, Differences& differences) {
  const auto subject_of = [&](const Marker& marker) {
    return Subject(differences, marker.kind + " marker", marker.name);
  };
  const Pairing pairing = pair_markers(before, after);
  for (Index i = 0; i < before.size(); ++i) {
    if (pairing.successors[i] == kNoIndex) subject_of(before[i]).note(Change::removed);
  }
  for (Index i = 0; i < after.size(); ++i) {
    const Subject marker = subject_of(after[i]);
    if (!marker.both_have(pairing.predecessors[i] != kNoIndex, true)) continue;
    const Marker& was = before[pairing.predecessors[i]];
    if (plain_name(was.name) != plain_name(after[i].name)) marker.compare_text("name", was.name, after[i].name);
    compare_poses(marker, was.pose, after[i].pose);
    marker.compare_attributes(was.attributes, after[i].attributes);
    marker.compare_text("extras", was.extras, after[i].extras);
  }
}

void compare_rails(std::span<const Rail> before, std::span<const Rail> after, Differences& differences) {
  const auto points_alike = [](vec3 a, vec3 b) { return glm::distance(a, b) <= rounding_at(a, glm::length(a)); };
  std::multimap<std::string, const Rail*> waiting;
  for (const Rail& rail : before) waiting.emplace(plain_name(rail.name), &rail);
  for (const Rail& b : after) {
    const Subject rail(differences, "rail", b.name);
    const auto found = waiting.lower_bound(plain_name(b.name));
    if (!rail.both_have(found != waiting.end() && found->first == plain_name(b.name), true)) continue;
    const Rail& a = *found->second;
    waiting.erase(found);
    rail.compare_flag("closed", a.closed, b.closed);
    if (!std::ranges::equal(a.points, b.points, points_alike)) rail.note("points", "differ");
  }
  for (const auto& [name, rail] : waiting) Subject(differences, "rail", rail->name).note(Change::removed);
}

void compare_fogs(const Subject& fog, const Fog& a, const Fog& b) {
  fog.compare_vector("colour", a.color, b.color, std::sqrt(3) * kByteRounding);
  fog.compare_number("mode", a.mode, b.mode);
  fog.compare_number("start", a.start, b.start);
  fog.compare_number("end", a.end, b.end);
  fog.compare_number("density", a.density, b.density);
}

void compare_minimaps(const Subject& minimap, const Minimap& a, const Minimap& b) {
  minimap.compare_number("centre x", a.centre.x, b.centre.x);
  minimap.compare_number("centre z", a.centre.y, b.centre.y);
  minimap.compare_number("scale", a.scale, b.scale);
  minimap.compare_number("width", a.width, b.width);
  minimap.compare_number("height", a.height, b.height);
  if (const auto how = image_difference(a.image.get(), b.image.get())) minimap.note("texels", *how);
}

void compare_karts(const Subject& kart, const Kart& a, const Kart& b) {
  kart.compare_number("half width", a.half_width, b.half_width);
  kart.compare_number("half length", a.half_length, b.half_length);
  // glTF keeps a number's value, and not how it was written.
  const auto plainly = [](Attributes parameters) {
    for (auto& [name, value] : parameters) {
      if (const std::optional<double> number = parse_number(value)) value = number_text(*number);
    }
    return parameters;
  };
  kart.compare_attributes(plainly(a.parameters), plainly(b.parameters));
}

void compare_joints(const Scene& before, const Scene& after, Differences& differences) {
  const auto limit_text = [](std::optional<float> limit) { return limit ? fmt::format("{:.2f}", *limit) : ""; };
  const auto kind_text = [](JointKind kind) { return kind == JointKind::hinge ? "hinge" : "ball"; };
  std::multimap<std::string_view, const Joint*> waiting;
  for (const Joint& joint : before.joints) waiting.emplace(joint.name, &joint);
  for (const Joint& b : after.joints) {
    const Subject joint(differences, "joint", b.name);
    const auto found = waiting.lower_bound(b.name);
    if (!joint.both_have(found != waiting.end() && found->first == b.name, true)) continue;
    const Joint& a = *found->second;
    waiting.erase(found);
    joint.compare_text("kind", kind_text(a.kind), kind_text(b.kind));
    joint.compare_text("first body", plain_name(before.nodes[a.node1].name), plain_name(after.nodes[b.node1].name));
    joint.compare_text("second body", plain_name(before.nodes[a.node2].name), plain_name(after.nodes[b.node2].name));
    joint.compare_vector("anchor", a.anchor, b.anchor);
    joint.compare_vector("axis", a.axis, b.axis, kDirectionRounding);
    joint.compare_text("low limit", limit_text(a.low_limit), limit_text(b.low_limit));
    joint.compare_text("high limit", limit_text(a.high_limit), limit_text(b.high_limit));
  }
  for (const auto& [name, joint] : waiting) Subject(differences, "joint", joint->name).note(Change::removed);
}

}  // namespace

std::vector<Index> gates_in_walking_order(const Course& course) {
  std::vector<Index> order, waiting;
  std::vector<bool> is_met(course.sections.size());
  // Gates that nothing leads to come last.
  for (Index start = 0; start < is_met.size(); ++start) {
    for (waiting = {start}; !waiting.empty();) {
      const Index gate = waiting.back();
      waiting.pop_back();
      if (is_met[gate]) continue;
      is_met[gate] = true;
      order.push_back(gate);
      waiting.insert(waiting.end(), course.sections[gate].next.rbegin(), course.sections[gate].next.rend());
    }
  }
  return order;
}

bool lines_alike(std::span<const Pose> a, std::span<const Pose> b) { return std::ranges::equal(a, b, poses_alike); }

void compare_gates(const Course& before, const Course& after, Differences& differences) {
  const Pairing pairing = pair_gates(before, after);
  for (Index i = 0; i < before.sections.size(); ++i) {
    if (pairing.successors[i] == kNoIndex) Subject(differences, "gate", gate_label(before, i)).note(Change::removed);
  }
  for (Index i = 0; i < after.sections.size(); ++i) {
    const Subject gate(differences, "gate", gate_label(after, i));
    if (gate.both_have(pairing.predecessors[i] != kNoIndex, true))
      compare_sections(gate, before.sections[pairing.predecessors[i]], after.sections[i], after, pairing);
  }
  if (pairing.successors[before.finish] != after.finish)
    Subject(differences, "course")
        .note("finish", "gate " + gate_label(before, before.finish), "gate " + gate_label(after, after.finish));
}

void compare_gameplay(const Scene& before, const Scene& after, Differences& differences) {
  if (Subject(differences, "course").both_have(before.course.has_value(), after.course.has_value()))
    compare_courses(*before.course, *after.course, differences);
  compare_markers(before.markers, after.markers, differences);
  compare_rails(before.rails, after.rails, differences);
  compare_joints(before, after, differences);
  if (const Subject fog(differences, "fog"); fog.both_have(before.fog.has_value(), after.fog.has_value()))
    compare_fogs(fog, *before.fog, *after.fog);
  if (const Subject map(differences, "minimap"); map.both_have(before.minimap.has_value(), after.minimap.has_value()))
    compare_minimaps(map, *before.minimap, *after.minimap);
  if (const Subject kart(differences, "kart"); kart.both_have(before.kart.has_value(), after.kart.has_value()))
    compare_karts(kart, *before.kart, *after.kart);

  const Subject scene(differences, "scene");
  scene.compare_text("kind", kSceneKindNames.at(static_cast<std::size_t>(before.kind)),
                     kSceneKindNames.at(static_cast<std::size_t>(after.kind)));
  // A file that is read by itself does not know its sky.
  if (!before.sky.empty() && !after.sky.empty()) scene.compare_text("sky", before.sky, after.sky);
  // Nor does it know how the game's menus show it.
  if (before.menu != MenuEntry() && after.menu != MenuEntry()) {
    scene.compare_text("title", before.menu.title, after.menu.title);
    scene.compare_text("theme", before.menu.theme, after.menu.theme);
    scene.compare_text("mode", before.menu.mode, after.menu.mode);
    scene.compare_number("difficulty", before.menu.difficulty.value_or(0), after.menu.difficulty.value_or(0));
  }
  scene.compare_number("unit", before.unit, after.unit);
  if (numbers_alike(before.unit, after.unit) && !places_alike(before.to_source, after.to_source, {}))
    scene.note("axes of its source", "differ");
  scene.compare_attributes(before.attributes, after.attributes);
  scene.compare_text("extras", before.extras, after.extras);
  scene.compare_text("credits", before.credits, after.credits);
}

}  // namespace paddock
