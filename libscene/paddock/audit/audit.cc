#include "paddock/audit/audit.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "paddock/audit/gates.h"
#include "paddock/audit/passage.h"
#include "paddock/passes/height_map.h"
#include "paddock/scene/world_faces.h"

namespace paddock {
namespace {

constexpr float kAnyHeight = 1e30F;

/// Points along a centre line, several to each gate's width.
std::vector<vec3> points_along(const Section& section) {
  std::vector<vec3> points{section.line[0].position};
  for (std::size_t i = 1; i < section.line.size(); ++i) {
    const vec3 from = section.line[i - 1].position, to = section.line[i].position;
    const int steps = 1 + static_cast<int>(63 * saturate(glm::distance(from, to) / (8 * reach_of(section))));
    for (int step = 1; step <= steps; ++step)
      points.push_back(glm::mix(from, to, static_cast<float>(step) / static_cast<float>(steps)));
  }
  return points;
}

class Audit {
 public:
  explicit Audit(const ClassifiedScene& classified)
      : classified_(classified),
        faces_(classified.scene),
        ground_(triangles_with_tag(classified, Tag::ground)),
        ceilings_(triangles_with_tag(classified, Tag::ceiling)) {}

  std::vector<Finding> run() {
    if (const std::optional<Course>& course = classified_.scene.course) {
      check_start(*course);
      const Passage passage(classified_, ground_);
      for (const auto& [first, second] : find_swapped_gates(*course)) {
        swapped_.insert({first, second});
        add("gates_swapped", Severity::warning, middle_of_gate(course->sections[first]),
            fmt::format("gates {} and {} are swapped: each stands where the other should", gate_label(*course, first),
                        gate_label(*course, second)));
      }
      const RoadWidths widths(classified_, ground_, passage);
      for (Index i = 0; i < course->sections.size(); ++i) {
        check_gate(*course, i, passage);
        check_width(*course, i, widths);
        check_route(course->sections[i], gate_label(*course, i));
      }
    }
    for (const FaceGroup& group : classified_.classification.groups) {
      if (!group.faces.empty()) check_faces(group);
    }
    if (!missing_optional_.empty()) {
      add("missing_texture", Severity::info, optional_place_,
          fmt::format("not found, which is normal in this game: {}", join(missing_optional_, ", ")));
    }
    check_classes();
    std::ranges::stable_sort(findings_, {}, &Finding::severity);
    return std::move(findings_);
  }

 private:
  void add(std::string kind, Severity severity, vec3 position, std::string message) {
    // Two stretches share the point at their gate.
    if (!findings_.empty() && findings_.back().kind == kind && findings_.back().position == position &&
        kind == "route_without_ground")
      return;
    findings_.push_back({std::move(kind), severity, position, std::move(message)});
  }

  void check_start(const Course& course) {
    const float reach = reach_of(course.sections[0]);
    const auto floats = [&](const Pose& slot) { return !ground_.highest(slot.position, reach / 4, reach); };
    if (const auto slot = std::ranges::find_if(course.grid, floats); slot != course.grid.end()) {
      add("start_without_ground", Severity::warning, slot->position,
          fmt::format("no ground under {} of {}", std::ranges::count_if(course.grid, floats),
                      count_of(course.grid.size(), "starting place")));
    }
  }

  void check_gate(const Course& course, Index index, const Passage& passage) {
    const Section& section = course.sections[index];
    const vec3 place = middle_of_gate(section);
    const auto is_near = [&](vec3 point) { return glm::distance(point, place) <= 1.5F * reach_of(section); };
    // A game may have one line for all the ways into a gate.
    const auto lends_its_line = [&](const Section& other) {
      return &other != &section && other.next == section.next &&
             other.line.front().position == section.line.front().position;
    };
    if (!section.gate.empty() && std::ranges::none_of(points_along(section), is_near) &&
        std::ranges::none_of(course.sections, lends_its_line)) {
      add("gate_away_from_route", Severity::warning, place,
          fmt::format("the centre line that follows gate {} does not come near it", gate_label(course, index)));
    }
    // A warp, and the way back from a point-to-point finish, are not driven.
    const bool is_past_the_finish = course.finish != 0 && index >= course.finish;
    if (section.warps() || (is_past_the_finish && course.laps.value_or(1) == 1)) return;
    for (const Index next : section.next) {
      const Section& following = course.sections[next];
      if (const std::optional<vec3> blockage = passage.blockage(section, following)) {
        add("route_blocked", Severity::warning, *blockage,
            fmt::format("solid faces leave no way from gate {} to gate {}", gate_label(course, index),
                        gate_label(course, next)));
      }
      const vec3 step = normalize_or(middle_of_gate(following) - place, vec3(0));
      if (!is_past_the_finish && !swapped_.contains(index) && glm::dot(step, section.normal) < -0.5F &&
          glm::dot(step, following.normal) < -0.5F) {
        add("gate_out_of_order", Severity::warning, middle_of_gate(following),
            fmt::format("gate {} lies before gate {}, which it should follow", gate_label(course, next),
                        gate_label(course, index)));
      }
    }
  }

  void check_width(const Course& course, Index index, const RoadWidths& widths) {
    if (const std::optional<GapBesideGate> gap = widths.gap_beside(index)) {
      add("gate_too_narrow", Severity::warning, gap->middle,
          fmt::format("gate {} is narrower than its road: a kart can pass it by in a gap of {}, and then never finish",
                      gate_label(course, index), measure_text(gap->width)));
    }
    if (const std::optional<float> gap = widths.gap_beneath(index)) {
      add("gate_too_high", Severity::warning, middle_of_gate(course.sections[index]),
          fmt::format("gate {} hangs {} above its road: a kart passes beneath it, and then never finishes",
                      gate_label(course, index), measure_text(*gap)));
    }
  }

  void check_route(const Section& section, const std::string& gate) {
    const float reach = reach_of(section);
    std::vector<vec3> bare, upside_down;
    for (const vec3 point : points_along(section)) {
      if (!ground_.highest(point, reach / 2, reach))
        (ceilings_.highest(point, reach / 8, reach / 8) ? upside_down : bare).push_back(point);
    }
    if (!upside_down.empty()) {
      add("ground_faces_down", Severity::warning, upside_down[upside_down.size() / 2],
          fmt::format("after gate {}, the route runs on faces that point down", gate));
    }
    if (!bare.empty()) {
      add("route_without_ground", Severity::info, bare[bare.size() / 2],
          fmt::format("after gate {}, part of the route has no ground beneath it: a jump, or a hole", gate));
    }
  }

  void check_faces(const FaceGroup& group) {
    const Scene& scene = classified_.scene;
    const Material& material = material_of(scene, group);
    const std::string& node = scene.nodes[group.node].name;
    const auto middle = [&](Index face) {
      return centroid(faces_.triangle(group.node, primitive_of(scene, group), face));
    };
    if (group.verdict.zero_area) {
      add("zero_area_solid", Severity::info, middle(group.faces[0]),
          fmt::format(R"({} with no area in "{}", left out of collision)", count_of(group.faces.size(), "solid face"),
                      node));
    }
    if (group.verdict.drawn && material.texture_missing && missing_.insert(material.texture).second) {
      if (material.texture_optional) {
        missing_optional_.push_back(material.texture);
        optional_place_ = middle(group.faces[0]);
      } else {
        add("missing_texture", Severity::warning, middle(group.faces[0]),
            fmt::format(R"(the texture "{}" {})", material.texture,
                        material.texture_unreadable ? "cannot be read" : "was not found"));
      }
    }
    if (group.verdict.tag != Tag::ceiling) return;
    // A true ceiling has a floor under it, or is the underside of one.
    const auto is_alone = [&](Index face) { return !ground_.highest(middle(face), kAnyHeight, kAnyHeight); };
    if (const auto face = std::ranges::find_if(group.faces, is_alone); face != group.faces.end()) {
      add("ground_faces_down", Severity::warning, middle(*face),
          fmt::format(R"({} in "{}" pointing down, with no ground above or below)",
                      count_of(std::ranges::count_if(group.faces, is_alone), "solid face"), node));
    }
  }

  void check_classes() {
    std::size_t solid = 0, unclassified = 0;
    const FaceGroup* largest = nullptr;
    for (const FaceGroup& group : classified_.classification.groups) {
      if (group.verdict.tag == Tag::none || group.faces.empty()) continue;
      solid += group.faces.size();
      if (group.verdict.material_class != kUnclassified) continue;
      unclassified += group.faces.size();
      if (!largest || group.faces.size() > largest->faces.size()) largest = &group;
    }
    if (!largest) return;
    add("unclassified", Severity::info, centroid(faces_.triangles(*largest)[0]),
        fmt::format(R"(no class for {} of {} ({:.1f}%), such as those of "{}")", with_commas(unclassified),
                    count_of(solid, "collision face"),
                    100.0 * static_cast<double>(unclassified) / static_cast<double>(solid),
                    material_of(classified_.scene, *largest).name));
  }

  const ClassifiedScene& classified_;
  WorldFaces faces_;
  HeightMap ground_, ceilings_;
  std::set<Index> swapped_;
  std::set<std::string> missing_;
  /// These make one finding, so that they do not drown the others.
  std::vector<std::string> missing_optional_;
  vec3 optional_place_{0};
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> audit(const ClassifiedScene& classified) { return Audit(classified).run(); }

}  // namespace paddock
