#include <fmt/ranges.h>

#include <algorithm>

#include "paddock/gltf/gltf_materials.h"
#include "paddock/scene/world_faces.h"

namespace paddock {
namespace {

Json points_json(std::span<const vec3> points) {
  Json json = Json::array();
  for (const vec3 point : points) json.push_back(json_of(point));
  return json;
}

Transform relative_to(const Transform& frame, const Pose& pose) {
  const quat back = glm::conjugate(frame.rotation);
  return {back * (pose.position - frame.translation), back * facing(pose)};
}

class CourseWriter {
 public:
  CourseWriter(GltfBuilder& gltf, MaterialWriter& materials, const ClassifiedScene& classified, CollisionForm form)
      : gltf_(gltf),
        materials_(materials),
        classified_(classified),
        course_(classified.scene.course.value()),
        numbers_(distinct_gate_numbers(course_)),
        form_(form) {
    std::vector<double> sorted = numbers_;
    std::ranges::sort(sorted);
    for (const double number : numbers_) {
      const auto above = std::ranges::upper_bound(sorted, number);
      following_numbers_.push_back(above == sorted.end() ? sorted.front() : *above);
    }
  }

  void write() {
    const std::vector<const FaceGroup*> faces = faces_of_gates(classified_);
    for (Index i = 0; i < course_.sections.size(); ++i) {
      if (is_editable()) {
        add_editable_gate(i, faces[i]);
      } else {
        add_gate(i);
      }
    }
    if (is_editable()) {
      add_editable_route();
    } else {
      add_route();
    }
    for (std::size_t i = 0; i < course_.grid.size(); ++i) {
      gltf_.add_node(gltf::grid_name(i), gltf_.group(gltf::kCourseGroup),
                     {{extra::kRole, node_role::kMarker}, {extra::kMarker, "grid"}, {extra::kSlot, i}},
                     {course_.grid[i].position, facing(course_.grid[i])});
    }
  }

 private:
  bool is_editable() const { return form_ == CollisionForm::editable; }

  std::vector<Triangle> local_triangles(Index number) const {
    const Transform frame = frame_of(course_.sections[number]);
    std::vector<Triangle> local = course_.sections[number].gate;
    for (Triangle& triangle : local) {
      for (vec3& corner : triangle) corner = glm::conjugate(frame.rotation) * (corner - frame.translation);
    }
    return local;
  }

  int gate_material(Index number) { return gltf_.legend_material(number == 0 ? "start" : "gate", 0.35); }

  void add_gate(Index number) {
    const Section& section = course_.sections[number];
    std::vector<vec3> corners;
    for (const Triangle& triangle : section.gate) corners.insert(corners.end(), triangle.begin(), triangle.end());
    Json extras{{extra::kRole, node_role::kGate},
                {extra::kSourceName, section.name},
                {extra::kGate, number},
                {extra::kNext, section.next},
                {extra::kNormal, json_of(section.normal)},
                {extra::kTriangles, points_json(corners)}};
    if (!section.tag.empty()) extras[extra::kTag] = section.tag;
    const std::string name = gltf::gate_name(number);
    const int node = gltf_.add_node(name, gltf_.group(gltf::kCourseGroup), extras, frame_of(section));
    const std::vector<Triangle> local = local_triangles(number);
    const vec3 size = bounds_of(local).size();
    const float thinnest = glm::length(size) / 100;
    if (thinnest == 0) return;
    if (form_ == CollisionForm::omi)
      gltf_.attach_shape(node, "trigger", "box", {{"size", json_of(glm::max(size, thinnest))}});
    if (form_ == CollisionForm::visible)
      gltf_.model.nodes[node].mesh = gltf_.add_bare_mesh(name, local, gate_material(number));
  }

  void add_editable_gate(Index number, const FaceGroup* faces) {
    const Section& section = course_.sections[number];
    Attributes tags;
    std::vector<double> next;
    next.reserve(section.next.size());
    for (const Index gate : section.next) next.push_back(numbers_[gate]);
    if (next != std::vector{following_numbers_[number]})
      tags.emplace_back("next", fmt::format("{:.9g}", fmt::join(next, "/")));
    if (number != 0 && number == course_.finish) tags.emplace_back("finish", "");
    if (!section.tag.empty()) tags.emplace_back("tag", section.tag);
    const std::string name = gltf::gate_name(numbers_[number]);
    const int node = gates_.emplace_back(
        gltf_.add_node(tagged_name(name, tags), gltf_.group(gltf::kCourseGroup),
                       {{extra::kRole, node_role::kGate}, {extra::kSourceName, section.name}}, frame_of(section)));
    if (section.gate.empty()) return;
    gltf_.model.nodes[node].mesh =
        gltf_.add_bare_mesh(name, local_triangles(number),
                            faces ? materials_.material_for(*faces, /*with_images=*/false) : gate_material(number));
  }

  void add_route() {
    Json sections = Json::array();
    std::vector<vec3> segments;
    for (const Section& section : course_.sections) {
      std::vector<vec3> points, forwards, ups;
      for (const Pose& pose : section.line) {
        if (!points.empty()) segments.insert(segments.end(), {points.back(), pose.position});
        points.push_back(pose.position);
        forwards.push_back(pose.forward);
        ups.push_back(pose.up);
      }
      sections.push_back({{extra::kGate, sections.size()},
                          {"points", points_json(points)},
                          {"forwards", points_json(forwards)},
                          {"ups", points_json(ups)}});
    }
    const int node = gltf_.add_node(gltf::kRouteName, gltf_.group(gltf::kCourseGroup),
                                    {{extra::kRole, node_role::kRoute},
                                     {extra::kLaps, json_or_null(course_.laps)},
                                     {extra::kFinishGate, course_.finish},
                                     {extra::kGuessed, course_.route_guessed},
                                     {extra::kSections, sections}});
    if (form_ == CollisionForm::visible && !segments.empty())
      gltf_.model.nodes[node].mesh = gltf_.add_line_mesh("route", segments, "route");
  }

  /// A point for each pose, since Blender drops a mesh of lines. One that lies in a gate hangs from it, and so moves
  /// with it.
  void add_editable_route() {
    Attributes tags;
    if (course_.laps) tags.emplace_back("laps", std::to_string(*course_.laps));
    if (course_.route_guessed) tags.emplace_back("guessed", "");
    const int route = gltf_.add_node(tagged_name(gltf::kRouteName, tags), gltf_.group(gltf::kCourseGroup),
                                     {{extra::kRole, node_role::kRoute}});
    for (Index number = 0; number < course_.sections.size(); ++number) {
      const Section& section = course_.sections[number];
      for (std::size_t i = 0; i < section.line.size(); ++i) {
        const bool is_at_an_end = i == 0 || (i + 1 == section.line.size() && section.next.size() == 1);
        const Index gate = i == 0 || !is_at_an_end ? number : section.next.front();
        const Transform frame = frame_of(course_.sections[gate]);
        const bool hangs = is_at_an_end && glm::distance(section.line[i].position, frame.translation) <
                                               reach_of(course_.sections[gate]);
        gltf_.add_node(gltf::route_point_name(numbers_[number], i), hangs ? gates_[gate] : route,
                       {{extra::kRole, node_role::kRoutePoint}},
                       relative_to(hangs ? frame : Transform(), section.line[i]));
      }
    }
  }

  GltfBuilder& gltf_;
  MaterialWriter& materials_;
  const ClassifiedScene& classified_;
  const Course& course_;
  /// In an export for editing: each gate's, and that of the gate which it leads to unless its name says otherwise.
  std::vector<double> numbers_, following_numbers_;
  CollisionForm form_;
  std::vector<int> gates_;
};

}  // namespace

std::vector<const FaceGroup*> faces_of_gates(const ClassifiedScene& classified) {
  std::map<std::string, std::pair<const FaceGroup*, std::size_t>> by_name;
  for (const RoleFaces& faces : faces_with_role(classified, Role::gate)) {
    auto& [group, count] = by_name.try_emplace(faces.name, faces.group, 0).first->second;
    count += faces.triangles.size();
  }
  std::vector<const FaceGroup*> result;
  for (std::size_t i = 0; classified.scene.course && i < classified.scene.course->sections.size(); ++i) {
    const Section& section = classified.scene.course->sections[i];
    const auto found = by_name.find(section.name);
    const bool is_made_of_them = found != by_name.end() && found->second.second == section.gate.size() &&
                                 material_of(classified.scene, *found->second.first).name == section.name;
    result.push_back(is_made_of_them ? found->second.first : nullptr);
  }
  return result;
}

void add_course(GltfBuilder& gltf, MaterialWriter& materials, const ClassifiedScene& classified, CollisionForm form) {
  if (classified.scene.course) CourseWriter(gltf, materials, classified, form).write();
}

}  // namespace paddock
