#include "paddock/census/scene_json.h"

#include "paddock/census/census_output.h"
#include "paddock/classify/classify.h"
#include "paddock/scene/measure.h"

namespace paddock {
namespace {

Json course_json(const Course& course) {
  const Pose& start = course.sections.front().line.front();
  return {{"laps", json_or_null(course.laps)},
          {"gates", course.sections.size()},
          {"main_line_gates", main_line(course).size()},
          {"main_line_length", tidy(static_cast<float>(main_line_length(course)))},
          {"finish_gate", course.finish},
          {"start_line", json_of(start.position)},
          {"start_direction", json_of(start.forward)},
          {"grid_slots", course.grid.size()},
          {"route_guessed", course.route_guessed}};
}

Json kart_json(const Kart& kart) {
  Json parameters = Json::object();
  for (const auto& [name, text] : kart.parameters) {
    const std::optional<double> number = parse_number(text);
    parameters.emplace(name, number ? Json(*number) : Json(text));
  }
  return {{"half_width", tidy(kart.half_width)}, {"half_length", tidy(kart.half_length)}, {"parameters", parameters}};
}

Json joint_json(const Scene& scene, const Joint& joint) {
  Json json{{"name", joint.name},
            {"kind", joint.kind == JointKind::hinge ? "hinge" : "ball"},
            {"body1", scene.nodes[joint.node1].name},
            {"body2", scene.nodes[joint.node2].name},
            {"anchor", json_of(joint.anchor)}};
  if (joint.kind == JointKind::hinge) json["axis"] = json_of(joint.axis);
  if (joint.low_limit) json["limits_degrees"]["min"] = tidy(*joint.low_limit);
  if (joint.high_limit) json["limits_degrees"]["max"] = tidy(*joint.high_limit);
  return json;
}

}  // namespace

Json gameplay_json(const Scene& scene) {
  Json json = Json::object();
  if (!scene.sky.empty()) json["sky"] = scene.sky;
  if (scene.course) json["course"] = course_json(*scene.course);
  if (const auto& fog = scene.fog) {
    json["fog"] = {{"color", json_of(fog->color)},
                   {"mode", fog->mode},
                   {"start", tidy(fog->start)},
                   {"end", tidy(fog->end)},
                   {"density", tidy(fog->density)}};
  }
  if (const auto& map = scene.minimap) {
    json["minimap"] = {{"centre_x", tidy(map->centre.x)},
                       {"centre_z", tidy(map->centre.y)},
                       {"scale", tidy(map->scale)},
                       {"width", map->width},
                       {"height", map->height}};
  }
  if (scene.kart) json["kart"] = kart_json(*scene.kart);
  double mass = 0;
  for (const Body& body : scene.bodies) mass += tidy(body.mass);
  if (mass > 0) json["total_mass"] = tidy(static_cast<float>(mass));
  for (const Joint& joint : scene.joints) json["joints"].push_back(joint_json(scene, joint));
  if (!scene.attributes.empty()) json["attributes"] = json_of(scene.attributes);
  return json;
}

Json scene_json(const ClassifiedScene& classified, bool rails_were_looked_for) {
  const Scene& scene = classified.scene;
  const Measurements size = measure(scene);
  Json json{{"id", scene.id}};
  json.update(json_of(scene.menu));
  json.update({{"format", scene.format},
               {"rules", classified.classification.rule_set},
               {"nodes", scene.nodes.size()},
               {"meshes", size.meshes},
               {"vertices", size.vertices},
               {"triangles", size.triangles},
               {"materials", scene.materials.size()},
               {"animations", scene.animations.size()},
               {"cameras", scene.cameras.size()},
               {"lights", scene.lights.size()},
               {"bodies", scene.bodies.size()},
               {"markers", scene.markers.size()},
               {"bounds", json_of(size.bounds)},
               {"source_bounds", json_of(source_bounds(scene, size.bounds))},
               {"totals", totals_json(totals_of(take_census(classified)))},
               {"missing_textures", missing_textures(classified)}});
  if (rails_were_looked_for || !scene.rails.empty())
    json["rails"] = {{"count", scene.rails.size()}, {"length", tidy(static_cast<float>(length_of(scene.rails)))}};
  json.update(gameplay_json(scene));
  return json;
}

}  // namespace paddock
