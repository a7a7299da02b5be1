#include <fmt/core.h>

#include "paddock/gltf/gltf_builder.h"
#include "paddock/passes/weld.h"
#include "paddock/scene/world_faces.h"
#include "paddock/text/palette.h"

namespace paddock {
namespace {

Json points_json(std::span<const vec3> points) {
  Json json = Json::array();
  for (const vec3 point : points) json.push_back(json_of(point));
  return json;
}

class GameplayWriter {
 public:
  GameplayWriter(GltfBuilder& gltf, const ClassifiedScene& classified, CollisionForm form)
      : gltf_(gltf), classified_(classified), scene_(classified.scene), form_(form) {}

  void write() {
    if (form_ != CollisionForm::none) {
      for (const CollisionSet& set : collision_sets(classified_)) add_collision(set);
    }
    for (const Body& body : scene_.bodies) add_body(body);
    for (const RoleFaces& trigger : faces_with_role(classified_, Role::trigger)) add_trigger(trigger);
    if (scene_.course) add_course(*scene_.course);
    for (const Marker& marker : scene_.markers) {
      const Json extras{{"role", "marker"},
                        {"source_name", marker.name},
                        {"marker", marker.kind},
                        {"attributes", json_of(marker.attributes)}};
      gltf_.add_node(defused_name(marker.name.empty() ? marker.kind : marker.name), group("markers"), extras,
                     {marker.pose.position, facing(marker.pose)});
    }
    if (!shapes_.empty()) gltf_.model.extensions[gltf_.use("OMI_physics_shape")] = to_value({{"shapes", shapes_}});
  }

 private:
  int group(const std::string& name) {
    const auto [known, is_new] = groups_.try_emplace(name);
    if (is_new) known->second = gltf_.add_node(name, kRootOfMainScene, {{"group", name}});
    return known->second;
  }

  /// A flat colour from the legend.
  int legend_material(const std::string& name, double opacity, const Json& extras = {}) {
    const auto [known, is_new] = materials_.try_emplace({name, opacity}, gltf_.model.materials.size());
    if (!is_new) return known->second;
    const Rgba srgb = legend_color(name);
    const vec3 color = saturate(srgb_to_linear(vec3(srgb[0], srgb[1], srgb[2]) / 255.0F));
    tinygltf::Material& material = gltf_.model.materials.emplace_back();
    material.name = fmt::format("{} (legend)", name);
    material.pbrMetallicRoughness.baseColorFactor = {tidy(color.r), tidy(color.g), tidy(color.b), opacity};
    material.pbrMetallicRoughness.metallicFactor = 0;
    material.alphaMode = opacity < 1 ? "BLEND" : "OPAQUE";
    material.doubleSided = true;
    material.extras = to_value(extras);
    return known->second;
  }

  int mesh_of(const std::string& name, std::span<const Triangle> triangles, int material = -1) {
    tinygltf::Primitive primitive = gltf_.add_primitive(weld(triangles), false);
    primitive.material = material;
    return gltf_.add_mesh(name, {primitive});
  }

  /// `use` is "collider" or "trigger".
  void attach_shape(int node, const char* use, const char* type, const Json& shape, const Json& motion = {}) {
    gltf_.model.nodes[node].extensions[gltf_.use("OMI_physics_body")] =
        to_value({{use, {{"shape", shapes_.size()}}}, {"motion", motion}});
    shapes_.push_back({{"type", type}, {type, shape}});
  }

  void add_body(const Body& body) {
    const int node = gltf_.main_nodes[body.node];
    if (node < 0) return;
    const bool is_box = body.shape == BodyShape::box;
    const char* type = is_box ? "box" : "sphere";
    const Json shape = is_box ? Json{{"size", json_of(body.size)}} : Json{{"radius", tidy(body.size.x / 2)}};
    auto& extras = gltf_.model.nodes[node].extras.Get<tinygltf::Value::Object>();
    extras["mass"] = to_value(tidy(body.mass));
    extras[type] = to_value(shape);
    if (form_ == CollisionForm::omi)
      attach_shape(node, "collider", type, shape, {{"type", "dynamic"}, {"mass", tidy(body.mass)}});
  }

  void add_collision(const CollisionSet& set) {
    Json extras{{"role", "collision"}, {"collision", name_of(set.tag)}, {"material_class", set.material_class}};
    std::string name = fmt::format("{} {}", name_of(set.tag), set.material_class);
    if (!set.surface.empty()) {
      extras["surface"] = set.surface;
      name += " " + set.surface;
    }
    name = defused_name(name);
    const int node =
        gltf_.add_node(form_ == CollisionForm::godot ? name + "-colonly" : name, group("collision"), extras);
    if (form_ == CollisionForm::omi)
      return attach_shape(node, "collider", "trimesh", {{"mesh", mesh_of(name, set.triangles)}});
    const int material = form_ == CollisionForm::visible
                             ? legend_material(set.material_class, 1, {{"material_class", set.material_class}})
                             : -1;
    gltf_.model.nodes[node].mesh = mesh_of(name, set.triangles, material);
  }

  void add_trigger(const RoleFaces& trigger) {
    const Bounds bounds = bounds_of(trigger.triangles);
    const std::string name = defused_name(trigger.name);
    const int node = gltf_.add_node(name, group("triggers"),
                                    {{"role", "trigger"},
                                     {"source_name", trigger.name},
                                     {"bounds", json_of(bounds)},
                                     {"attributes", json_of(scene_.nodes[trigger.group->node].attributes)}});
    if (form_ == CollisionForm::omi)
      attach_shape(node, "trigger", "convex", {{"mesh", mesh_of(name, trigger.triangles)}});
    if (form_ == CollisionForm::visible)
      gltf_.model.nodes[node].mesh = mesh_of(name, trigger.triangles, legend_material("trigger", 0.35));
  }

  /// The node stands in the middle of the gate, with +Z the way through it.
  void add_gate(const Section& section, std::size_t number) {
    const quat rotation = facing({.forward = section.normal});
    std::vector<vec3> corners;
    Bounds box;
    for (const Triangle& triangle : section.gate) {
      for (const vec3 corner : triangle) box.add(glm::conjugate(rotation) * corners.emplace_back(corner));
    }
    const vec3 centre = box.empty() ? section.line.front().position : rotation * box.centre();
    Json extras{{"role", "gate"},       {"source_name", section.name},       {"gate", number},
                {"next", section.next}, {"normal", json_of(section.normal)}, {"triangles", points_json(corners)}};
    if (!section.tag.empty()) extras["tag"] = section.tag;
    const std::string name = fmt::format("gate {}", number);
    const int node = gltf_.add_node(name, group("course"), extras, {centre, rotation});
    const float thinnest = glm::length(box.size()) / 100;
    if (thinnest == 0) return;
    if (form_ == CollisionForm::omi)
      attach_shape(node, "trigger", "box", {{"size", json_of(glm::max(box.size(), thinnest))}});
    if (form_ != CollisionForm::visible) return;
    std::vector<Triangle> local = section.gate;
    for (Triangle& triangle : local) {
      for (vec3& corner : triangle) corner = glm::conjugate(rotation) * (corner - centre);
    }
    gltf_.model.nodes[node].mesh = mesh_of(name, local, legend_material(number == 0 ? "start" : "gate", 0.35));
  }

  void add_route(const Course& course) {
    Json sections = Json::array();
    std::vector<float> segments;
    for (const Section& section : course.sections) {
      std::vector<vec3> points;
      for (const Pose& pose : section.line) {
        if (!points.empty()) {
          for (const vec3 end : {points.back(), pose.position}) segments.insert(segments.end(), {end.x, end.y, end.z});
        }
        points.push_back(pose.position);
      }
      sections.push_back({{"gate", sections.size()}, {"points", points_json(points)}});
    }
    const int node = gltf_.add_node("route", group("course"),
                                    {{"role", "route"},
                                     {"laps", json_or_null(course.laps)},
                                     {"finish_gate", course.finish},
                                     {"guessed", course.route_guessed},
                                     {"sections", sections}});
    if (form_ != CollisionForm::visible || segments.empty()) return;
    tinygltf::Primitive lines;
    lines.mode = TINYGLTF_MODE_LINE;
    lines.attributes["POSITION"] = gltf_.add_floats(segments, 3, TINYGLTF_TARGET_ARRAY_BUFFER, true);
    lines.material = legend_material("route", 1);
    gltf_.model.nodes[node].mesh = gltf_.add_mesh("route", {lines});
  }

  void add_course(const Course& course) {
    for (std::size_t i = 0; i < course.sections.size(); ++i) add_gate(course.sections[i], i);
    add_route(course);
    for (std::size_t i = 0; i < course.grid.size(); ++i) {
      gltf_.add_node(fmt::format("grid {}", i), group("course"), {{"role", "marker"}, {"marker", "grid"}, {"slot", i}},
                     {course.grid[i].position, facing(course.grid[i])});
    }
  }

  GltfBuilder& gltf_;
  const ClassifiedScene& classified_;
  const Scene& scene_;
  CollisionForm form_;
  Json shapes_ = Json::array();
  std::map<std::string, int> groups_;
  std::map<std::pair<std::string, double>, int> materials_;
};

}  // namespace

void add_gameplay(GltfBuilder& gltf, const ClassifiedScene& classified, CollisionForm form) {
  GameplayWriter(gltf, classified, form).write();
}

}  // namespace paddock
