#include <algorithm>
#include <set>
#include <tuple>

#include "paddock/gltf/gltf_materials.h"
#include "paddock/passes/pose.h"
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

/// The lowest node that has all the bones in its tree. Blender needs it to find the bind pose.
Index common_root(const Scene& scene, std::span<const Bone> bones) {
  Index root = bones.front().node;
  for (const Bone& bone : bones) {
    for (Index other = bone.node; other != root;) {
      Index& lower = other > root ? other : root;
      lower = scene.nodes[lower].parent;
      if (lower == kNoIndex) return kNoIndex;
    }
  }
  return root;
}

constexpr const char* kLightsExtension = "KHR_lights_punctual";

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
    for (const Animation& animation : scene_.animations) {
      for (const Channel& channel : animation.channels) {
        if (channel.path == ChannelPath::visibility) switched_.insert(channel.target);
        if (channel.path == ChannelPath::scale || channel.path == ChannelPath::rotation)
          turned_or_scaled_.insert(channel.target);
      }
    }
  }

  void write() {
    add_hierarchy(false);
    add_hierarchy(true);
    if (form_ != CollisionForm::none) add_undrawn_faces();
    gltf_.main_nodes = placed_[0];
    for (std::size_t i = 0; i < scene_.nodes.size(); ++i) add_skin(i);
    for (const Camera& camera : scene_.cameras) add_camera(camera);
    add_lights();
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
      const int material = place == Place::no_scene ? materials_.undrawn_material_for(group)
                                                    : materials_.material_for(group, /*with_images=*/true);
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
    for (const Mesh& mesh : scene_.meshes) {
      for (const Bone& bone : mesh.bones) needed[bone.node] = !hidden;
    }
    for (const Camera& camera : scene_.cameras) needed[camera.node] = !hidden;
    for (const Light& light : scene_.lights) needed[light.node] = !hidden;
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
      Json extras;
      extras[extra::kRole] = !hidden                  ? node_role::kVisual
                             : by_node[i].is_template ? node_role::kTemplate
                                                      : node_role::kHidden;
      extras[extra::kSourceName] = node.name;
      if (!node.attributes.empty()) extras[extra::kAttributes] = json_of(node.attributes);
      if (form_ == CollisionForm::editable) extras[extra::kEditable] = true;
      if (node.billboard != Billboard::none)
        extras[extra::kBillboard] = kBillboardNames.at(static_cast<std::size_t>(node.billboard));
      extras = with_foreign(std::move(extras), node.extras, extra::Holder::node);
      const int parent = node.parent == kNoIndex ? root : placed[node.parent];
      // An editor would export what has been scaled to nothing as just that.
      const bool is_live = !hidden && form_ != CollisionForm::editable;
      placed[i] = is_live ? add_switched_node(static_cast<Index>(i), parent, extras)
                          : gltf_.add_node(node_name_for(node), parent, extras, node.transform);
      std::vector<Part> parts = by_node[i].parts;
      if (is_live) std::erase_if(parts, [&](const Part& part) { return add_frames(node, placed[i], part, extras); });
      if (!parts.empty()) gltf_.model.nodes[placed[i]].mesh = mesh_for(node.mesh, parts, !hidden);
    }
  }

  /// Plain glTF hides a node by scaling it to nothing. One that has its own scale gets a parent for that, and so
  /// does one that is turned, since Godot cannot find a rotation in a matrix of zeros.
  int add_switched_node(Index index, int parent, const Json& extras) {
    const Node& node = scene_.nodes[index];
    const std::string name = name_for(node.name);
    const bool is_skinned = node.mesh != kNoIndex && !scene_.meshes[node.mesh].bones.empty();
    if (is_skinned || (!node.dormant && !switched_.contains(index)))
      return gltf_.add_node(name, parent, extras, node.transform);
    Transform transform = node.transform;
    if (transform.scale != vec3(1) || transform.rotation != Transform().rotation || turned_or_scaled_.contains(index)) {
      parent = gltf_.switches[index] =
          gltf_.add_node(name + " switch", parent, {{extra::kRole, node_role::kVisual}, {extra::kSwitched, true}},
                         {.scale = vec3(node.dormant ? 0 : 1)});
      return gltf_.add_node(name, parent, extras, transform);
    }
    Json marked = extras;
    marked[extra::kSwitched] = true;
    transform.scale = vec3(node.dormant ? 0 : 1);
    return gltf_.switches[index] = gltf_.add_node(name, parent, marked, transform);
  }

  /// glTF cannot change a texture, so each frame is a child with a copy of the faces. Returns whether it has frames.
  bool add_frames(const Node& node, int parent, const Part& part, const Json& node_extras) {
    const Mesh& mesh = scene_.meshes[node.mesh];
    const Index source = mesh.primitives[part.primitive].material;
    const Material& material = scene_.materials[source];
    if (material.frames.empty() || !material.image || mesh.deforms()) return false;
    Json extras = node_extras;
    const int first = mesh_for(node.mesh, {part}, true);
    extras.erase(extra::kBillboard);
    for (Index frame = 0; frame <= material.frames.size(); ++frame) {
      extras[extra::kFrame] = frame;
      if (frame > 0) extras[extra::kRole] = node_role::kFrame;
      const int added = gltf_.add_node(fmt::format("{} frame {}", name_for(node.name), frame), parent, extras,
                                       {.scale = vec3(frame == 0 ? 1 : 0)});
      gltf_.frame_nodes[source].emplace_back(frame, added);
      tinygltf::Primitive primitive = gltf_.model.meshes[first].primitives[0];
      if (frame > 0) primitive.material = materials_.frame_of(part.material, source, frame);
      gltf_.model.nodes[added].mesh = frame == 0 ? first : gltf_.add_mesh(mesh_name_for(mesh.name), {primitive});
    }
    return true;
  }

  /// Godot puts the file's name and an underscore before that of a mesh, which makes a suffix of "Col01".
  std::string mesh_name_for(const std::string& name) const {
    return form_ == CollisionForm::editable || defused_name("a_" + name).starts_with("a_") ? name_for(name)
                                                                                           : "mesh " + name_for(name);
  }

  /// Through an editor, a marker's model is known only by its name.
  std::string node_name_for(const Node& node) const {
    const std::string* marker = find_attribute(node.attributes, kModelOfAttribute);
    return marker && form_ == CollisionForm::editable ? tagged_name(name_for(node.name), {{kModelOfAttribute, *marker}})
                                                      : name_for(node.name);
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
        primitives.back().extras = to_value({{extra::kMaterial, part.material}});
      }
      if (primitives.empty()) continue;
      const int mesh = gltf_.add_mesh(name_for(node.name), std::move(primitives));
      gltf_.model.meshes[mesh].extras =
          to_value(with_foreign({}, scene_.meshes[node.mesh].extras, extra::Holder::mesh));
      gltf_.undrawn.push_back(
          {{"name", node.name},
           {"mesh", mesh},
           {extra::kAttributes, json_of(node.attributes)},
           {extra::kForeign,
            node.extras.empty() || placed_[0][i] >= 0 ? Json() : verbatim(parsed_extras(node.extras).dump())}});
    }
  }

  int mesh_for(Index mesh_index, const std::vector<Part>& parts, bool may_deform) {
    const Mesh& mesh = scene_.meshes[mesh_index];
    const bool deforms = may_deform && mesh.deforms();
    const auto [known, is_new] = meshes_.try_emplace({mesh_index, parts, deforms});
    if (!is_new) return known->second;
    std::vector<tinygltf::Primitive> primitives;
    for (const Part& part : parts) {
      const Primitive& whole = mesh.primitives[part.primitive];
      if (part.faces.empty() && !mesh.deforms()) {
        primitives.push_back(materials_.add_primitive(whole, part.material));
        continue;
      }
      Primitive changed = part.faces.empty() ? whole : subset(whole, part.faces);
      if (!deforms) freeze(changed);
      primitives.push_back(materials_.add_primitive(in_bind_pose(std::move(changed)), part.material));
    }
    known->second = gltf_.add_mesh(mesh_name_for(mesh.name), std::move(primitives));
    gltf_.model.meshes.back().extras = to_value(with_foreign({}, mesh.extras, extra::Holder::mesh));
    if (deforms) gltf_.model.meshes.back().weights.assign(mesh.weights.begin(), mesh.weights.end());
    return known->second;
  }

  void add_camera(const Camera& camera) {
    if (placed_[0][camera.node] < 0) return;
    gltf_.model.nodes[placed_[0][camera.node]].camera = static_cast<int>(gltf_.model.cameras.size());
    tinygltf::Camera& added = gltf_.model.cameras.emplace_back();
    added.name = scene_.nodes[camera.node].name;
    added.type = "perspective";
    added.perspective.yfov = camera.vertical_fov;
    added.perspective.aspectRatio = camera.aspect;
    added.perspective.znear = camera.near_plane;
    // Not every program takes a camera without a far plane, so "none" becomes a distant one.
    added.perspective.zfar = camera.far_plane > 0 ? camera.far_plane : camera.near_plane * 1e6;
  }

  void add_lights() {
    Json lights = Json::array();
    for (const Light& light : scene_.lights) {
      if (placed_[0][light.node] < 0) continue;
      gltf_.model.nodes[placed_[0][light.node]].extensions[kLightsExtension] = to_value({{"light", lights.size()}});
      Json& added = lights.emplace_back(Json{{"name", scene_.nodes[light.node].name},
                                             {"type", light.outer_cone > 0 ? "spot" : "point"},
                                             {"color", json_of(light.color)},
                                             {"intensity", tidy(light.intensity)}});
      if (light.range > 0) added["range"] = tidy(light.range);
      if (light.outer_cone > 0)
        added["spot"] = {{"innerConeAngle", tidy(light.inner_cone)}, {"outerConeAngle", tidy(light.outer_cone)}};
    }
    if (!lights.empty()) gltf_.model.extensions[gltf_.use(kLightsExtension)] = to_value({{"lights", lights}});
  }

  void add_skin(std::size_t index) {
    const Index mesh = scene_.nodes[index].mesh;
    if (placed_[0][index] < 0 || mesh == kNoIndex || scene_.meshes[mesh].bones.empty()) return;
    if (tinygltf::Node& node = gltf_.model.nodes[placed_[0][index]]; node.mesh >= 0)
      node.skin = gltf_.add_skin(scene_.meshes[mesh].bones, common_root(scene_, scene_.meshes[mesh].bones));
  }

  GltfBuilder& gltf_;
  MaterialWriter& materials_;
  const Scene& scene_;
  const std::vector<FaceGroup>& groups_;
  CollisionForm form_;
  std::set<std::string> gate_materials_;
  std::array<std::vector<int>, 2> placed_;  ///< Each node's index in the main and the hidden scene, or -1.
  std::map<std::tuple<Index, std::vector<Part>, bool>, int> meshes_;
  std::set<Index> switched_, turned_or_scaled_;  ///< The nodes whose visibility, and whose basis, is animated.
};

}  // namespace

void add_visuals(GltfBuilder& gltf, MaterialWriter& materials, const ClassifiedScene& classified, CollisionForm form) {
  VisualWriter(gltf, materials, classified, form).write();
}

}  // namespace paddock
