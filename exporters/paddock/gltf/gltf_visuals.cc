#include <algorithm>
#include <tuple>

#include "paddock/gltf/gltf_builder.h"
#include "paddock/passes/repair.h"

namespace paddock {
namespace {

/// Faces that are neither drawn nor solid, and that no gate, trigger or marker node stands for.
bool belongs_in_hidden_scene(const Verdict& verdict) {
  if (verdict.drawn) return false;
  return verdict.role == Role::template_ ||
         (verdict.role == Role::none && verdict.tag == Tag::none && !verdict.zero_area);
}

/// Faces of one primitive that go out under one material class.
struct Part {
  Index primitive = 0;
  std::string material_class;
  std::vector<Index> faces;  ///< Empty for all of them.
  bool operator<(const Part& other) const {
    return std::tie(primitive, material_class, faces) < std::tie(other.primitive, other.material_class, other.faces);
  }
};

struct NodeContent {
  std::vector<Part> parts;
  bool is_template = false;
};

int gl_wrap(Wrap wrap) {
  if (wrap == Wrap::mirror) return TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT;
  return wrap == Wrap::clamp ? TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE : TINYGLTF_TEXTURE_WRAP_REPEAT;
}

constexpr const char* kLightsExtension = "KHR_lights_punctual";

/// Later versions of tinygltf have a member for this, and drop the extension unless it is set too.
template <class GltfNode>
void attach_light(GltfNode& node, int light) {
  node.extensions[kLightsExtension] = to_value({{"light", light}});
  if constexpr (requires { node.light; }) node.light = light;
}

class VisualWriter {
 public:
  VisualWriter(GltfBuilder& gltf, const ClassifiedScene& classified)
      : gltf_(gltf), scene_(classified.scene), groups_(classified.classification.groups) {}

  void write() {
    add_hierarchy(false);
    add_hierarchy(true);
    gltf_.main_nodes = placed_[0];
    for (const Camera& camera : scene_.cameras) add_camera(camera);
    add_lights();
    for (const Animation& animation : scene_.animations) add_animation(animation);
  }

 private:
  std::vector<NodeContent> contents(bool hidden) const {
    std::vector<NodeContent> by_node(scene_.nodes.size());
    for (const FaceGroup& group : groups_) {
      if (!(hidden ? belongs_in_hidden_scene(group.verdict) : group.verdict.drawn)) continue;
      NodeContent& content = by_node[group.node];
      content.is_template = content.is_template || group.verdict.role == Role::template_;
      auto part = std::ranges::find_if(content.parts, [&](const Part& known) {
        return known.primitive == group.primitive && known.material_class == group.verdict.material_class;
      });
      if (part == content.parts.end())
        part = content.parts.insert(part, {group.primitive, group.verdict.material_class});
      part->faces.insert(part->faces.end(), group.faces.begin(), group.faces.end());
      if (part->faces.size() == primitive_of(scene_, group).faces.size()) part->faces = {};
      std::ranges::sort(part->faces);
    }
    return by_node;
  }

  /// The main scene has every node but those whose only content is left out. The hidden one has only what it needs.
  void add_hierarchy(bool hidden) {
    const std::vector<NodeContent> by_node = contents(hidden);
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
      const Json extras{{"role", !hidden                  ? "visual"
                                 : by_node[i].is_template ? "template"
                                                          : "hidden"},
                        {"source_name", node.name},
                        {"attributes", json_of(node.attributes)}};
      placed[i] = gltf_.add_node(defused_name(node.name), node.parent == kNoIndex ? root : placed[node.parent], extras,
                                 node.transform);
      if (!by_node[i].parts.empty()) gltf_.model.nodes[placed[i]].mesh = mesh_for(node.mesh, by_node[i].parts);
    }
  }

  int mesh_for(Index mesh_index, const std::vector<Part>& parts) {
    const auto [known, is_new] = meshes_.try_emplace({mesh_index, parts});
    if (!is_new) return known->second;
    const Mesh& mesh = scene_.meshes[mesh_index];
    std::vector<tinygltf::Primitive> primitives;
    for (const Part& part : parts) {
      const Primitive& whole = mesh.primitives[part.primitive];
      const bool textured = scene_.materials[whole.material].image != nullptr;
      primitives.push_back(part.faces.empty() ? gltf_.add_primitive(whole, textured)
                                              : gltf_.add_primitive(subset(whole, part.faces), textured));
      primitives.back().material = material_for(whole.material, part.material_class);
    }
    return known->second = gltf_.add_mesh(defused_name(mesh.name), std::move(primitives));
  }

  int material_for(Index index, const std::string& material_class) {
    const auto [known, is_new] = materials_.try_emplace({index, material_class}, gltf_.model.materials.size());
    if (!is_new) return known->second;
    const Material& source = scene_.materials[index];
    tinygltf::Material material;
    material.name = source.name.empty() ? "(none)" : defused_name(source.name);
    auto& pbr = material.pbrMetallicRoughness;
    pbr.baseColorFactor = {tidy(source.color.r), tidy(source.color.g), tidy(source.color.b), tidy(source.color.a)};
    pbr.metallicFactor = 0;
    if (source.image) pbr.baseColorTexture.index = texture_for(source);
    material.emissiveFactor = {tidy(source.emissive.r), tidy(source.emissive.g), tidy(source.emissive.b)};
    if (source.emissive != vec3(0)) material.emissiveTexture.index = pbr.baseColorTexture.index;
    material.alphaMode = std::array{"OPAQUE", "MASK", "BLEND"}.at(static_cast<std::size_t>(source.alpha_mode));
    if (source.alpha_mode == AlphaMode::mask) material.alphaCutoff = tidy(source.alpha_cutoff);
    material.doubleSided = source.double_sided;
    if (source.unlit)
      material.extensions[gltf_.use("KHR_materials_unlit")] = tinygltf::Value(tinygltf::Value::Object());

    Json extras{{"material_class", material_class},
                {"source_name", source.name},
                {"id", json_or_null(source.id)},
                {"attributes", json_of(source.attributes)}};
    if (!source.texture.empty()) extras["texture"] = source.texture;
    if (source.texture_missing) extras["texture_missing"] = true;
    if (source.additive) extras["additive"] = true;
    material.extras = to_value(extras);
    gltf_.model.materials.push_back(std::move(material));
    return known->second;
  }

  int texture_for(const Material& material) {
    tinygltf::Model& model = gltf_.model;
    const auto [sampler, new_sampler] =
        samplers_.try_emplace({material.wrap_u, material.wrap_v, material.nearest}, model.samplers.size());
    if (new_sampler) {
      tinygltf::Sampler& added = model.samplers.emplace_back();
      added.magFilter = material.nearest ? TINYGLTF_TEXTURE_FILTER_NEAREST : TINYGLTF_TEXTURE_FILTER_LINEAR;
      added.minFilter = TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_LINEAR;
      added.wrapS = gl_wrap(material.wrap_u);
      added.wrapT = gl_wrap(material.wrap_v);
    }
    const auto [texture, new_texture] =
        textures_.try_emplace({gltf_.image(material.image), sampler->second}, model.textures.size());
    if (new_texture) {
      tinygltf::Texture& added = model.textures.emplace_back();
      std::tie(added.source, added.sampler) = texture->first;
    }
    return texture->second;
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
      if (placed_[0][channel.node] < 0 && placed_[1][channel.node] < 0) continue;
      const int components = channel.path == ChannelPath::rotation ? 4 : 3;
      std::vector<float> values;
      for (const vec4& value : channel.values) values.insert(values.end(), &value.x, &value.x + components);
      const auto [times, is_new] = times_.try_emplace(channel.times);
      if (is_new) times->second = gltf_.add_floats(channel.times, 1, 0, true);
      tinygltf::AnimationSampler& sampler = animation.samplers.emplace_back();
      sampler.input = times->second;
      sampler.output = gltf_.add_floats(values, components, 0);
      sampler.interpolation = channel.step ? "STEP" : "LINEAR";
      for (const std::vector<int>& placed : placed_) {
        if (placed[channel.node] < 0) continue;
        tinygltf::AnimationChannel& added = animation.channels.emplace_back();
        added.sampler = static_cast<int>(animation.samplers.size() - 1);
        added.target_node = placed[channel.node];
        added.target_path = std::array{"translation", "rotation", "scale"}.at(static_cast<std::size_t>(channel.path));
      }
    }
    if (!animation.channels.empty()) gltf_.model.animations.push_back(std::move(animation));
  }

  GltfBuilder& gltf_;
  const Scene& scene_;
  const std::vector<FaceGroup>& groups_;
  std::array<std::vector<int>, 2> placed_;  ///< Each node's index in the main and the hidden scene, or -1.
  std::map<std::pair<Index, std::vector<Part>>, int> meshes_;
  std::map<std::pair<Index, std::string>, int> materials_;
  std::map<std::tuple<Wrap, Wrap, bool>, int> samplers_;
  std::map<std::pair<int, int>, int> textures_;
  std::map<std::vector<float>, int> times_;
};

}  // namespace

void add_visuals(GltfBuilder& gltf, const ClassifiedScene& classified) { VisualWriter(gltf, classified).write(); }

}  // namespace paddock
