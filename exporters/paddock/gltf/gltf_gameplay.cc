#include <fmt/core.h>

#include <algorithm>
#include "paddock/gltf/gltf_builder.h"
#include "paddock/gltf/gltf_json.h"
#include "paddock/scene/name_tags.h"
#include "paddock/scene/world_faces.h"

namespace paddock {
namespace {

class GameplayWriter {
 public:
  GameplayWriter(GltfBuilder& gltf, const ClassifiedScene& classified, CollisionForm form)
      : gltf_(gltf), classified_(classified), scene_(classified.scene), form_(form) {
    for (Index i = 0; i < scene_.nodes.size(); ++i) {
      const Node& node = scene_.nodes[i];
      if (node.parent == kNoIndex && gltf.main_nodes[i] >= 0 && find_attribute(node.attributes, kModelOfAttribute))
        models_.push_back(i);
    }
  }

  void write() {
    const bool is_editable = form_ == CollisionForm::editable;
    if (form_ != CollisionForm::none && !is_editable) {
      for (const CollisionSet& set : collision_sets(classified_)) add_collision(set);
    }
    for (const Body& body : scene_.bodies) add_body(body);
    for (const RoleFaces& trigger : faces_with_role(classified_, Role::trigger)) {
      if (!is_editable) add_trigger(trigger);
    }
    for (const Marker& marker : scene_.markers) {
      if (!is_editable || !marker.from_rules) add_marker(marker);
    }
  }

 private:
  void add_marker(const Marker& marker) {
    Json extras{{extra::kRole, node_role::kMarker},
                {extra::kSourceName, marker.name},
                {extra::kMarker, marker.kind},
                {extra::kAttributes, json_of(marker.attributes)}};
    if (marker.from_rules) extras[extra::kFromFaces] = true;
    std::string name = defused_name(marker.name.empty() ? marker.kind : marker.name);
    if (form_ == CollisionForm::editable) {
      extras[extra::kEditable] = true;
      name = tagged_name(neutral_name(marker.name), {{"marker", marker.kind}});
    }
    const Transform transform{marker.pose.position, facing(marker.pose)};
    const int node = gltf_.add_node(name, gltf_.group(gltf::kMarkersGroup),
                                    with_foreign(extras, marker.extras, extra::Holder::node), transform);
    if (form_ == CollisionForm::editable) adopt_model(node, transform);
  }

  /// A marker's model becomes its child, so that an editor moves them together.
  void adopt_model(int marker, const Transform& transform) {
    const auto found = std::ranges::find_if(models_, [&](Index i) { return scene_.nodes[i].transform == transform; });
    if (found == models_.end()) return;
    const int index = gltf_.main_nodes[*found];
    models_.erase(found);
    std::erase(gltf_.model.scenes[0].nodes, index);
    gltf_.model.nodes[marker].children.push_back(index);
    gltf_.model.nodes[index].translation.clear();
    gltf_.model.nodes[index].rotation.clear();
  }

  void add_body(const Body& body) {
    const int node = gltf_.main_nodes[body.node];
    if (node < 0) return;
    const bool is_box = body.shape == BodyShape::box;
    const char* type = is_box ? "box" : "sphere";
    const Json shape = is_box ? Json{{"size", json_of(body.size)}} : Json{{"radius", tidy(body.size.x / 2)}};
    std::string& extras = gltf_.model.nodes[node].extras_json_string;
    // Both are objects, and the first is not empty.
    extras.back() = ',';
    extras += extras_text({{extra::kMass, tidy(body.mass)}, {type, shape}}).substr(1);
    if (form_ == CollisionForm::omi)
      gltf_.attach_shape(node, "collider", type, shape, {{"type", "dynamic"}, {"mass", tidy(body.mass)}});
  }

  void add_collision(const CollisionSet& set) {
    Json extras{{extra::kRole, node_role::kCollision},
                {extra::kCollision, name_of(set.tag)},
                {extra::kMaterialClass, set.material_class}};
    std::string name = fmt::format("{} {}", name_of(set.tag), set.material_class);
    if (!set.surface.empty()) {
      extras[extra::kSurface] = set.surface;
      name += " " + set.surface;
    }
    name = defused_name(name);
    const int node = gltf_.add_node(form_ == CollisionForm::godot ? name + gltf::kColliderSuffix : name,
                                    gltf_.group(gltf::kCollisionGroup), extras);
    if (form_ == CollisionForm::omi) {
      gltf_.attach_shape(node, "collider", "trimesh", {{"mesh", gltf_.add_bare_mesh(name, set.triangles)}});
      return add_backing(set, "back of " + name, std::move(extras));
    }
    const int material =
        form_ == CollisionForm::visible
            ? gltf_.legend_material(set.material_class, 1, {{extra::kMaterialClass, set.material_class}})
            : -1;
    gltf_.model.nodes[node].mesh = gltf_.add_bare_mesh(name, set.triangles, material);
  }

  /// The games' wheels stand on a face from either side, but Godot's colliders have only a front. So a floor that faces
  /// down gets a copy that faces up.
  void add_backing(const CollisionSet& set, const std::string& name, Json extras) {
    std::vector<Triangle> turned;
    for (const auto& [a, b, c] : set.triangles) {
      if (set.tag != Tag::wall && area_normal({a, b, c}).y < 0) turned.push_back({a, c, b});
    }
    if (turned.empty()) return;
    extras[extra::kRole] = node_role::kBacking;
    const int node = gltf_.add_node(name, gltf_.group(gltf::kCollisionGroup), extras);
    gltf_.attach_shape(node, "collider", "trimesh", {{"mesh", gltf_.add_bare_mesh(name, turned)}});
  }

  void add_trigger(const RoleFaces& trigger) {
    const Bounds bounds = bounds_of(trigger.triangles);
    const std::string name = defused_name(trigger.name);
    const int node = gltf_.add_node(name, gltf_.group(gltf::kTriggersGroup),
                                    {{extra::kRole, node_role::kTrigger},
                                     {extra::kSourceName, trigger.name},
                                     {"bounds", json_of(bounds)},
                                     {extra::kAttributes, json_of(scene_.nodes[trigger.group->node].attributes)}});
    if (form_ == CollisionForm::omi)
      gltf_.attach_shape(node, "trigger", "convex", {{"mesh", gltf_.add_bare_mesh(name, trigger.triangles)}});
    if (form_ == CollisionForm::visible)
      gltf_.model.nodes[node].mesh =
          gltf_.add_bare_mesh(name, trigger.triangles, gltf_.legend_material("trigger", 0.35));
  }

  GltfBuilder& gltf_;
  const ClassifiedScene& classified_;
  const Scene& scene_;
  CollisionForm form_;
  std::vector<Index> models_;  ///< Of markers.
};

}  // namespace

void add_gameplay(GltfBuilder& gltf, const ClassifiedScene& classified, CollisionForm form) {
  GameplayWriter(gltf, classified, form).write();
}

}  // namespace paddock
