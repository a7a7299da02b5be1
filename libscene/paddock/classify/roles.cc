#include "paddock/classify/roles.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "paddock/passes/height_map.h"
#include "paddock/passes/route.h"
#include "paddock/passes/weld.h"
#include "paddock/scene/world_faces.h"

namespace paddock {
namespace {

/// The distinct corners of each set of triangles that touch.
std::vector<std::vector<vec3>> patches_of(std::span<const Triangle> triangles) {
  const Primitive welded = weld(triangles);
  std::vector<Index> leader(welded.positions.size());
  std::iota(leader.begin(), leader.end(), 0);
  const auto find = [&](Index i) {
    while (leader[i] != i) i = leader[i] = leader[leader[i]];
    return i;
  };
  for (const Face& face : welded.faces) {
    for (const Index corner : {face[1], face[2]}) leader[find(corner)] = find(face[0]);
  }
  std::map<Index, std::vector<vec3>> by_leader;
  for (Index i = 0; i < leader.size(); ++i) by_leader[find(i)].push_back(welded.positions[i]);
  std::vector<std::vector<vec3>> patches;
  patches.reserve(by_leader.size());
  for (auto& [first, corners] : by_leader) patches.push_back(std::move(corners));
  return patches;
}

vec3 mean_of(std::span<const vec3> points) {
  return std::accumulate(points.begin(), points.end(), dvec3(0), [](dvec3 sum, vec3 p) { return sum + dvec3(p); }) /
         static_cast<double>(points.size());
}

std::vector<Section> gates_of(const ClassifiedScene& classified) {
  std::map<std::pair<double, std::string>, Section> by_number;
  for (const RoleFaces& faces : faces_with_role(classified, Role::gate)) {
    const std::string name = fold_case(faces.name);
    const double unnumbered = name.find("start") != std::string::npos ? -1 : 0;
    Section& gate =
        by_number[{parse_number(name.substr(name.find_last_not_of("0123456789") + 1)).value_or(unnumbered), name}];
    gate.name = faces.name;
    gate.gate.insert(gate.gate.end(), faces.triangles.begin(), faces.triangles.end());
  }
  std::vector<Section> gates;
  gates.reserve(by_number.size());
  for (auto& [number, gate] : by_number) gates.push_back(std::move(gate));
  return gates;
}

std::vector<vec3> markers_of_kind(const Scene& scene, std::string_view kind) {
  std::vector<vec3> places;
  for (const Marker& marker : scene.markers) {
    if (marker.kind == kind) places.push_back(marker.pose.position);
  }
  return places;
}

/// The level normal of the gate's largest triangle, on the side of `travel`. Which way the faces point means nothing.
vec3 gate_normal(const Section& section, vec3 travel) {
  const dvec3 across = area_normal(*std::ranges::max_element(section.gate, {}, area)) * dvec3(1, 0, 1);
  const vec3 normal = normalize_or(across, normalize_or(travel, {0, 0, 1}));
  return glm::dot(normal, travel) < 0 ? vec3(0) - normal : normal;
}

std::vector<Pose> start_grid(const Section& start, std::vector<vec3> places) {
  const vec3 line = start.line.front().position;
  if (places.empty()) places.push_back(line - start.normal * (glm::length(bounds_of(start.gate).size()) / 4));
  std::ranges::stable_sort(places, {}, [&](vec3 place) { return glm::distance(place, line); });
  std::vector<Pose> grid;
  grid.reserve(places.size());
  for (const vec3 place : places) grid.push_back({place, start.normal});
  return grid;
}

}  // namespace

void add_markers_from_roles(ClassifiedScene& classified) {
  Scene& scene = classified.scene;
  std::erase_if(scene.markers, [](const Marker& marker) { return marker.from_rules; });
  for (const RoleFaces& faces : faces_with_role(classified, Role::marker)) {
    const std::string& kind = faces.group->verdict.marker_kind;
    for (const std::vector<vec3>& corners : patches_of(faces.triangles)) {
      Marker marker{faces.name,
                    kind.empty() ? fold_case(faces.name) : kind,
                    {mean_of(corners)},
                    scene.nodes[faces.group->node].attributes,
                    true};
      // Whether the triangle encodes a heading is not known, so it is kept for whoever finds out.
      for (std::size_t i = 0; corners.size() == 3 && i < 3; ++i) {
        marker.attributes.emplace_back(fmt::format("corner{}", i),
                                       fmt::format("{} {} {}", corners[i].x, corners[i].y, corners[i].z));
      }
      scene.markers.push_back(std::move(marker));
    }
  }
}

void add_course_from_roles(ClassifiedScene& classified) {
  Scene& scene = classified.scene;
  if (scene.course && !scene.course->from_rules) return;
  scene.course.reset();
  Course course{.sections = gates_of(classified), .route_guessed = true, .from_rules = true};
  std::vector<Section>& sections = course.sections;
  if (sections.empty()) return;
  std::vector<vec3> waypoints = markers_of_kind(scene, "waypoint");
  if (sections.size() + waypoints.size() > limits::kUnorderedWaypoints) {
    return scene.warnings.add(
        fmt::format("no course is made from more than {} gates and waypoints", limits::kUnorderedWaypoints));
  }

  const HeightMap ground(triangles_with_tag(classified, Tag::ground));
  std::vector<vec3> feet;
  for (const Section& section : sections) {
    const Bounds box = bounds_of(section.gate);
    feet.emplace_back(box.centre().x, ground.highest(box.centre(), 0, box.size().y).value_or(box.min.y),
                      box.centre().z);
  }
  std::vector<std::vector<vec3>> legs = order_waypoints(feet, waypoints, triangles_with_tag(classified, Tag::wall));
  const std::vector<vec3> starts = markers_of_kind(scene, "start");
  const auto travel_at = [&](std::size_t gate) {
    const std::vector<vec3>& before = legs[(gate + legs.size() - 1) % legs.size()];
    return legs[gate][1] - before[before.size() - 2];
  };
  // One or two gates are met in the same order either way round. Then the grid, which lies behind the start, decides.
  if (legs.size() <= 2 && !starts.empty() &&
      glm::dot(mean_of(starts) - feet[0], gate_normal(sections[0], travel_at(0))) > 0) {
    std::ranges::reverse(legs);
    for (std::vector<vec3>& leg : legs) std::ranges::reverse(leg);
  }

  for (Index i = 0; i < sections.size(); ++i) {
    sections[i].normal = gate_normal(sections[i], travel_at(i));
    sections[i].line = line_through(legs[i], sections[i].normal);
    sections[i].next = {static_cast<Index>((i + 1) % sections.size())};
  }
  course.grid = start_grid(sections[0], starts);
  scene.course = std::move(course);
}

}  // namespace paddock
