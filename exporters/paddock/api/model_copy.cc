#include "model_copy.h"

#include <algorithm>
#include <bit>
#include <map>

#include "paddock/scene/transform.h"

namespace paddock::api {
namespace {

static_assert(kNone == kNoIndex);
static_assert(static_cast<int>(Property::frame) == static_cast<int>(ChannelPath::frame) &&
              static_cast<int>(Property::weight) == static_cast<int>(ChannelPath::weight) &&
              static_cast<int>(AlphaMode::blend) == static_cast<int>(paddock::AlphaMode::blend) &&
              static_cast<int>(Wrap::clamp) == static_cast<int>(paddock::Wrap::clamp));

Vec2 plain(vec2 v) { return {v.x, v.y}; }
Vec3 plain(vec3 v) { return {v.x, v.y, v.z}; }
Vec4 plain(vec4 v) { return {v.x, v.y, v.z, v.w}; }
Matrix plain(const dmat4& matrix) { return std::bit_cast<Matrix>(matrix); }
std::array<Vec3, 3> plain(const Triangle& triangle) {
  return {plain(triangle[0]), plain(triangle[1]), plain(triangle[2])};
}
Pose plain(const paddock::Pose& pose) { return {plain(pose.position), plain(pose.forward), plain(pose.up)}; }
Influence plain(const paddock::Influence& influence) { return {influence.bones, plain(influence.weights)}; }
Bone plain(const paddock::Bone& bone) { return {bone.node, plain(bone.inverse_bind)}; }

template <class Item>
auto plain(const std::vector<Item>& items) {
  std::vector<decltype(plain(items.front()))> copies;
  copies.reserve(items.size());
  for (const Item& item : items) copies.push_back(plain(item));
  return copies;
}

Node node_of(const paddock::Node& node, const dmat4& world) {
  const quat turn = node.transform.rotation;
  return {.name = node.name,
          .parent = node.parent,
          .translation = plain(node.transform.translation),
          .rotation = {turn.x, turn.y, turn.z, turn.w},
          .scale = plain(node.transform.scale),
          .world = plain(world),
          .mesh = node.mesh,
          .starts_hidden = node.dormant,
          .billboard = std::string(kBillboardNames.at(static_cast<std::size_t>(node.billboard))),
          .attributes = node.attributes,
          .extras = node.extras};
}

Mesh mesh_of(const paddock::Mesh& mesh) {
  Mesh copy{.name = mesh.name, .bones = plain(mesh.bones), .weights = mesh.weights, .extras = mesh.extras};
  for (const paddock::Primitive& primitive : mesh.primitives) {
    copy.primitives.push_back({.material = primitive.material,
                               .faces = primitive.faces,
                               .positions = plain(primitive.positions),
                               .normals = plain(primitive.normals),
                               .uvs = plain(primitive.uvs),
                               .second_uvs = plain(primitive.second_uvs),
                               .colors = primitive.colors,
                               .influences = plain(primitive.influences),
                               .bind_positions = plain(primitive.bind_positions),
                               .bind_normals = plain(primitive.bind_normals),
                               .tangents = plain(primitive.tangents)});
    for (const paddock::Morph& morph : primitive.morphs)
      copy.primitives.back().morphs.push_back({plain(morph.positions), plain(morph.normals), plain(morph.uvs)});
  }
  return copy;
}

/// Lists each image once, however many materials have it.
class ImageList {
 public:
  Index place_of(const ImagePtr& image) {
    if (!image) return kNone;
    const auto [known, is_new] = places_.try_emplace(image.get(), images.size());
    if (is_new) images.push_back({image->name, image->pixels.width, image->pixels.height, image->pixels.texels});
    return known->second;
  }

  Texture texture_of(const MaterialMap& map) {
    return {place_of(map.image), static_cast<Wrap>(map.wrap_u), static_cast<Wrap>(map.wrap_v), map.uses_second_uvs};
  }

  std::vector<Image> images;

 private:
  std::map<const paddock::Image*, Index> places_;
};

Material material_of(const paddock::Material& material, ImageList& images) {
  const PbrParameters pbr = material.pbr.value_or(PbrParameters());
  const auto map_of = [&](MapKind kind) { return images.texture_of(pbr.maps.at(static_cast<std::size_t>(kind))); };
  Material copy{.name = material.name,
                .color = plain(material.color),
                .emissive = plain(material.emissive),
                .alpha_mode = static_cast<AlphaMode>(material.alpha_mode),
                .alpha_cutoff = material.alpha_cutoff,
                .additive = material.additive,
                .double_sided = material.double_sided,
                .unlit = material.unlit,
                .texture_name = material.texture,
                .texture_missing = material.texture_missing,
                .texture = images.texture_of({material.image, material.wrap_u, material.wrap_v}),
                .nearest = material.nearest,
                .uv_scale = plain(material.uv.scale),
                .uv_offset = plain(material.uv.offset),
                .uv_rotation = material.uv.rotation,
                .metallic = pbr.metallic,
                .roughness = pbr.roughness,
                .normal_scale = pbr.normal_scale,
                .occlusion_strength = pbr.occlusion_strength,
                .emission_strength = pbr.emission_strength,
                .metal_and_roughness_map = map_of(MapKind::metal_and_roughness),
                .normal_map = map_of(MapKind::normal),
                .occlusion_map = map_of(MapKind::occlusion),
                .emission_map = map_of(MapKind::emission),
                .attributes = material.attributes,
                .extras = material.extras};
  if (!material.pbr && material.emissive != vec3(0)) copy.emission_map = copy.texture;
  for (const ImagePtr& frame : material.frames) copy.frames.push_back(images.place_of(frame));
  return copy;
}

Animation animation_of(const paddock::Animation& animation) {
  Animation copy{animation.name, animation.loops, animation.is_clip};
  for (const paddock::Channel& channel : animation.channels) {
    copy.channels.push_back({channel.target, static_cast<Property>(channel.path), channel.morph, channel.step,
                             channel.times, plain(channel.values)});
  }
  return copy;
}

Course course_of(const paddock::Course& course) {
  Course copy{
      .finish = course.finish, .laps = course.laps, .grid = plain(course.grid), .route_guessed = course.route_guessed};
  for (const Section& section : course.sections) {
    copy.gates.push_back({section.name, section.tag, plain(section.gate), plain(section.normal), plain(section.line),
                          section.next, section.warps()});
  }
  return copy;
}

}  // namespace

ModelCopy::ModelCopy(const ClassifiedScene& classified) {
  const paddock::Scene& scene = classified.scene;
  const std::vector<dmat4> world = world_matrices(scene);
  for (std::size_t i = 0; i < scene.nodes.size(); ++i) nodes.push_back(node_of(scene.nodes[i], world[i]));
  for (const paddock::FaceGroup& group : classified.classification.groups) {
    const Verdict& verdict = group.verdict;
    nodes[group.node].groups.push_back({group.primitive, group.faces, verdict.drawn,
                                        static_cast<Collision>(verdict.tag), verdict.material_class,
                                        std::string(name_of(verdict.role))});
  }
  std::ranges::transform(scene.meshes, std::back_inserter(meshes), mesh_of);
  ImageList list;
  for (const paddock::Material& material : scene.materials) materials.push_back(material_of(material, list));
  images = std::move(list.images);
  std::ranges::transform(scene.animations, std::back_inserter(animations), animation_of);
  for (const paddock::Marker& marker : scene.markers)
    markers.push_back({marker.name, marker.kind, plain(marker.pose), marker.attributes});
  for (const paddock::Rail& rail : scene.rails) {
    Rail& copy = rails.emplace_back(Rail{.name = rail.name, .closed = rail.closed});
    for (const vec3 point : rail.points) copy.points.push_back({point.x, point.y, point.z});
  }
  if (scene.course) course = course_of(*scene.course);
  if (scene.kart) kart = Kart{scene.kart->half_width, scene.kart->half_length, scene.kart->parameters};
}

}  // namespace paddock::api
