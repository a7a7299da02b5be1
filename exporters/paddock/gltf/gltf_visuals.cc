#include <algorithm>
#include <set>
#include <tuple>

#include "paddock/gltf/gltf_materials.h"
#include "paddock/passes/repair.h"

namespace paddock {
namespace {

/// Faces that are neither drawn nor solid, and that no gate, trigger or marker node stands for.
bool belongs_in_hidden_scene(const Verdict& verdict) {
  if (verdict.drawn) return false;
  return verdict.role == Role::template_ ||
         (verdict.role == Role::none && verdict.tag == Tag::none && !verdict.zero_area);
}

/// Faces of one primitive that go out under one glTF material.
struct Part {
  Index primitive = 0;
  int material = 0;
  std::vector<Index> faces;  ///< Empty for all of them.
  bool operator<(const Part& other) const {
    return std::tie(primitive, material, faces) < std::tie(other.primitive, other.material, other.faces);
  }
};

struct NodeContent {
  std::vector<Part> parts;
  bool is_template = false;
};

constexpr const char* kLightsExtension = "KHR_lights_punctual";

/// Later versions of tinygltf have a member for this, and drop the extension unless it is set too.
template <class GltfNode>
void attach_light(GltfNode& node, int light) {
  node.extensions[kLightsExtension] = to_value({{"light", light}});
  if constexpr (requires { node.light; }) node.light = light;
}

class VisualWriter {
 public:
  VisualWriter(GltfBuilder& gltf, MaterialWriter& materials, const ClassifiedScene& classified, CollisionForm form)
      : gltf_(gltf),
        materials_(materials),
        scene_(classified.scene),
        groups_(classified.classification.groups),
        form_(form) {
    for (const FaceGroup* faces : faces_of_gates(classified)) {
      if (faces) gate_materials_.insert(material_of(scene_, *faces).name);
    }
  }

  void write() {
    add_hierarchy(false);
    add_hierarchy(true);
    if (form_ != CollisionForm::none) add_undrawn_faces();
    gltf_.main_nodes = placed_[0];
    for (const Camera& camera : scene_.cameras) add_camera(camera);
    add_lights();
    for (const Animation& animation : scene_.animations) add_animation(animation);
  }

 private:
  enum class Place : std::uint8_t { main_scene, hidden_scene, no_scene, gate };

  Place place_of(const FaceGroup& group) const {
    if (form_ != CollisionForm::editable)
      return group.verdict.drawn                      ? Place::main_scene
             : belongs_in_hidden_scene(group.verdict) ? Place::hidden_scene
                                                      : Place::no_scene;
    return group.verdict.role == Role::gate && gate_materials_.contains(material_of(scene_, group).name)
               ? Place::gate
               : Place::main_scene;
  }

  std::vector<NodeContent> contents(Place place) {
    std::vector<NodeContent> by_node(scene_.nodes.size());
    for (const FaceGroup& group : groups_) {
      if (place_of(group) != place) continue;
      NodeContent& content = by_node[group.node];
      content.is_template = content.is_template || group.verdict.role == Role::template_;
      const int material = materials_.material_for(group, /*with_images=*/place != Place::no_scene);
      auto part = std::ranges::find_if(content.parts, [&](const Part& known) {
        return known.primitive == group.primitive && known.material == material;
      });
      if (part == content.parts.end()) part = content.parts.insert(part, {group.primitive, material});
      part->faces.insert(part->faces.end(), group.faces.begin(), group.faces.end());
      if (part->faces.size() == primitive_of(scene_, group).faces.size()) part->faces = {};
      std::ranges::sort(part->faces);
    }
    return by_node;
  }

  /// The main scene has every node but those whose only content is left out. The hidden one has only what it needs.
  void add_hierarchy(bool hidden) {
    const std::vector<NodeContent> by_node = contents(hidden ? Place::hidden_scene : Place::main_scene);
    std::vector<bool> needed(scene_.nodes.size());
    for (std::size_t i = scene_.nodes.size(); i-- > 0;) {
      const Node& node = scene_.nodes[i];
      needed[i] = needed[i] || !by_node[i].parts.empty() || (!hidden && node.mesh == kNoIndex);
      if (needed[i] && node.parent != kNoIndex) needed[node.parent] = true;
    }

    std::vector<int>& placed = placed_[hidden ? 1 : 0];
    placed.assign(scene_.nodes.size(), -1);
    for (std::size_t i = 0; i < scene_.nodes.size(); ++i) {
      if (!needed[i]) continue;
      const Node& node = scene_.nodes[i];
      const int root = hidden ? kRootOfHiddenScene : kRootOfMainScene;
      Json extras{{"role", !hidden                  ? "visual"
                           : by_node[i].is_template ? "template"
                                                    : "hidden"},
                  {"source_name", node.name},
                  {"attributes", json_of(node.attributes)}};
      if (form_ == CollisionForm::editable) extras["editable"] = true;
      placed[i] = gltf_.add_node(name_for(node.name), node.parent == kNoIndex ? root : placed[node.parent], extras,
                                 node.transform);
      if (!by_node[i].parts.empty()) gltf_.model.nodes[placed[i]].mesh = mesh_for(node.mesh, by_node[i].parts);
    }
  }

  /// Godot puts the file's name and an underscore before that of a mesh, which makes a suffix of "Col01".
  std::string mesh_name_for(const std::string& name) const {
    return form_ == CollisionForm::editable || defused_name("a_" + name).starts_with("a_") ? name_for(name)
                                                                                           : "mesh " + name_for(name);
  }

  std::string name_for(const std::string& name) const {
    return form_ == CollisionForm::editable ? neutral_name(name) : defused_name(name);
  }

  /// Invisible walls and the faces of gates and markers. No viewer shows them, but they make the file whole when
  /// Paddock reads it.
  void add_undrawn_faces() {
    const std::vector<NodeContent> by_node = contents(Place::no_scene);
    const std::vector<dmat4> world = world_matrices(scene_);
    for (std::size_t i = 0; i < by_node.size(); ++i) {
      const Node& node = scene_.nodes[i];
      std::vector<tinygltf::Primitive> primitives;
      for (const Part& part : by_node[i].parts) {
        const Primitive& whole = scene_.meshes[node.mesh].primitives[part.primitive];
        Primitive bare{.positions = whole.positions, .faces = whole.faces};
        if (!part.faces.empty()) bare = subset(bare, part.faces);
        for (vec3& position : bare.positions) position = transform_point(world[i], position);
        if (mirrors(world[i])) reverse_winding(bare);
        primitives.push_back(gltf_.add_primitive(bare, false));
        primitives.back().material = part.material;
      }
      if (primitives.empty()) continue;
      gltf_.undrawn.push_back({{"name", node.name},
                               {"mesh", gltf_.add_mesh(name_for(node.name), std::move(primitives))},
                               {"attributes", json_of(node.attributes)}});
    }
  }

  int mesh_for(Index mesh_index, const std::vector<Part>& parts) {
    const auto [known, is_new] = meshes_.try_emplace({mesh_index, parts});
    if (!is_new) return known->second;
    const Mesh& mesh = scene_.meshes[mesh_index];
    std::vector<tinygltf::Primitive> primitives;
    for (const Part& part : parts) {
      const Primitive& whole = mesh.primitives[part.primitive];
      primitives.push_back(part.faces.empty() ? materials_.add_primitive(whole, part.material)
                                              : materials_.add_primitive(subset(whole, part.faces), part.material));
    }
    return known->second = gltf_.add_mesh(mesh_name_for(mesh.name), std::move(primitives));
  }

  void add_camera(const Camera& camera) {
    if (placed_[0][camera.node] < 0) return;
    gltf_.model.nodes[placed_[0][camera.node]].camera = static_cast<int>(gltf_.model.cameras.size());
    tinygltf::Camera& added = gltf_.model.cameras.emplace_back();
    added.name = scene_.nodes[camera.node].name;
    added.type = "perspective";
    added.perspective.yfov = camera.vertical_fov;
    added.perspective.znear = camera.near_plane;
    // tinygltf always writes a far plane, so "none" becomes a distant one.
    added.perspective.zfar = camera.far_plane > 0 ? camera.far_plane : camera.near_plane * 1e6;
  }

  void add_lights() {
    Json lights = Json::array();
    for (const Light& light : scene_.lights) {
      if (placed_[0][light.node] < 0) continue;
      attach_light(gltf_.model.nodes[placed_[0][light.node]], static_cast<int>(lights.size()));
      Json& added = lights.emplace_back(Json{{"name", scene_.nodes[light.node].name},
                                             {"type", light.outer_cone > 0 ? "spot" : "point"},
                                             {"color", json_of(light.color)},
                                             {"intensity", tidy(light.intensity)}});
      if (light.outer_cone > 0)
        added["spot"] = {{"innerConeAngle", tidy(light.inner_cone)}, {"outerConeAngle", tidy(light.outer_cone)}};
    }
    if (!lights.empty()) gltf_.model.extensions[gltf_.use(kLightsExtension)] = to_value({{"lights", lights}});
  }

  void add_animation(const Animation& source) {
    tinygltf::Animation animation;
    animation.name = defused_name(source.name);
    animation.extras = to_value({{"loop", source.loops}});
    for (const Channel& channel : source.channels) {
      // Godot skips the second scene, and logs an error for each channel that leads there.
      if (placed_[0][channel.node] < 0) continue;
      const int components = channel.path == ChannelPath::rotation ? 4 : 3;
      std::vector<float> values;
      for (const vec4& value : channel.values) values.insert(values.end(), &value.x, &value.x + components);
      const auto [times, is_new] = times_.try_emplace(channel.times);
      if (is_new) times->second = gltf_.add_floats(channel.times, 1, 0, true);
      tinygltf::AnimationSampler& sampler = animation.samplers.emplace_back();
      sampler.input = times->second;
      sampler.output = gltf_.add_floats(values, components, 0);
      sampler.interpolation = channel.step ? "STEP" : "LINEAR";
      tinygltf::AnimationChannel& added = animation.channels.emplace_back();
      added.sampler = static_cast<int>(animation.samplers.size() - 1);
      added.target_node = placed_[0][channel.node];
      added.target_path = std::array{"translation", "rotation", "scale"}.at(static_cast<std::size_t>(channel.path));
    }
    if (!animation.channels.empty()) gltf_.model.animations.push_back(std::move(animation));
  }

  GltfBuilder& gltf_;
  MaterialWriter& materials_;
  const Scene& scene_;
  const std::vector<FaceGroup>& groups_;
  CollisionForm form_;
  std::set<std::string> gate_materials_;
  std::array<std::vector<int>, 2> placed_;  ///< Each node's index in the main and the hidden scene, or -1.
  std::map<std::pair<Index, std::vector<Part>>, int> meshes_;
  std::map<std::vector<float>, int> times_;
};

}  // namespace

void add_visuals(GltfBuilder& gltf, MaterialWriter& materials, const ClassifiedScene& classified, CollisionForm form) {
  VisualWriter(gltf, materials, classified, form).write();
}

}  // namespace paddock
