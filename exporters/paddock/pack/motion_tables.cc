#include "paddock/pack/motion_tables.h"

#include <algorithm>

#include "paddock/scene/runtime_types.h"

namespace paddock {
namespace {

static_assert(number_of(ChannelPath::visibility) == PDK_VISIBILITY && number_of(ChannelPath::weight) == PDK_WEIGHT &&
              number_of(ChannelPath::uv_offset) == PDK_UV_OFFSET && number_of(ChannelPath::uv_scale) == PDK_UV_SCALE &&
              number_of(ChannelPath::uv_rotation) == PDK_UV_ROTATION && number_of(ChannelPath::color) == PDK_COLOR &&
              number_of(ChannelPath::frame) == PDK_FRAME && sizeof(Influence) == sizeof(pdk_influence));

template <class Vector>
Vector at_or_zero(const std::vector<Vector>& values, std::size_t i) {
  return values.empty() ? Vector(0) : values[i];
}

void add_primitive_motion(const Primitive& primitive, bool deforms, SceneTables& tables) {
  tables.add(PDK_PRIMITIVE_MOTIONS,
             pdk_primitive_motion{tables.add_if_any(PDK_SECOND_UVS, primitive.second_uvs),
                                  deforms ? tables.count(PDK_BOUND_VERTICES) : PDK_NONE,
                                  tables.add_if_any(PDK_INFLUENCES, primitive.influences),
                                  primitive.morphs.empty() ? PDK_NONE : tables.count(PDK_OFFSETS)});
  const auto& positions = primitive.bind_positions.empty() ? primitive.positions : primitive.bind_positions;
  const auto& normals = primitive.bind_normals.empty() ? primitive.normals : primitive.bind_normals;
  for (std::size_t i = 0; deforms && i < positions.size(); ++i)
    tables.add(PDK_BOUND_VERTICES, pdk_bound_vertex{to_pdk(positions[i]), to_pdk(at_or_zero(normals, i))});
  for (const Morph& morph : primitive.morphs) {
    for (std::size_t i = 0; i < positions.size(); ++i) {
      const vec2 uv = at_or_zero(morph.uvs, i);
      tables.add(PDK_OFFSETS,
                 pdk_offset{to_pdk(morph.positions[i]), to_pdk(at_or_zero(morph.normals, i)), {uv.x, uv.y}});
    }
  }
}

/// Returns the place of each mesh's first weight.
std::vector<Index> add_mesh_motions(const Scene& scene, SceneTables& tables) {
  const auto needs_records = [](const Mesh& mesh) {
    return mesh.deforms() ||
           std::ranges::any_of(mesh.primitives, [](const Primitive& p) { return !p.second_uvs.empty(); });
  };
  std::vector<Index> first_weights;
  if (std::ranges::none_of(scene.meshes, needs_records)) return first_weights;
  for (const Mesh& mesh : scene.meshes) {
    first_weights.push_back(tables.count(PDK_WEIGHTS));
    tables.add(PDK_MESH_MOTIONS,
               pdk_mesh_motion{tables.next(PDK_BONES, mesh.bones.size()), tables.add_all(PDK_WEIGHTS, mesh.weights)});
    for (const Bone& bone : mesh.bones) tables.add(PDK_BONES, pdk_bone{bone.node, to_pdk(bone.inverse_bind)});
    for (const Primitive& primitive : mesh.primitives) add_primitive_motion(primitive, mesh.deforms(), tables);
  }
  return first_weights;
}

void add_material_motions(const Scene& scene, SceneTables& tables) {
  if (std::ranges::all_of(scene.materials, [](const Material& m) { return m.uv == UvTransform() && m.frames.empty(); }))
    return;
  for (const Material& material : scene.materials) {
    const UvTransform& uv = material.uv;
    tables.add(PDK_MATERIAL_MOTIONS, pdk_material_motion{{uv.offset.x, uv.offset.y},
                                                         {uv.scale.x, uv.scale.y},
                                                         uv.rotation,
                                                         tables.next(PDK_FRAMES, material.frames.size())});
    for (const ImagePtr& frame : material.frames) tables.add(PDK_FRAMES, pdk_frame{tables.image(frame)});
  }
}

}  // namespace

void add_motion_tables(const Scene& scene, std::span<const pdk_text> names, SceneTables& tables) {
  const std::vector<Index> first_weights = add_mesh_motions(scene, tables);
  add_material_motions(scene, tables);
  if (std::ranges::any_of(scene.nodes,
                          [](const Node& node) { return node.dormant || node.billboard != Billboard::none; })) {
    for (const Node& node : scene.nodes)
      tables.add(PDK_NODE_MOTIONS, pdk_node_motion{node.dormant, number_of(node.billboard)});
  }
  for (const Animation& animation : scene.animations) {
    const std::size_t transforms = std::ranges::count_if(animation.channels, &Channel::is_transform);
    tables.add(PDK_ANIMATIONS, pdk_animation{names[tables.count(PDK_ANIMATIONS)], animation.loops,
                                             tables.next(PDK_CHANNELS, transforms)});
    tables.add(
        PDK_ANIMATION_MOTIONS,
        pdk_animation_motion{animation.is_clip, tables.next(PDK_CURVES, animation.channels.size() - transforms)});
    for (const Channel& channel : animation.channels) {
      const Index target =
          channel.path == ChannelPath::weight ? first_weights[channel.target] + channel.morph : channel.target;
      tables.add(
          channel.is_transform() ? int{PDK_CHANNELS} : int{PDK_CURVES},
          pdk_channel{target, number_of(channel.path), channel.step, tables.next(PDK_KEYS, channel.times.size())});
      for (std::size_t i = 0; i < channel.times.size(); ++i) {
        const vec4 value = channel.values[i];
        tables.add(PDK_KEYS, pdk_key{channel.times[i], {value.x, value.y, value.z, value.w}});
      }
    }
  }
  if (tables.count(PDK_CURVES) == 0 && std::ranges::none_of(scene.animations, &Animation::is_clip))
    tables.tables[PDK_ANIMATION_MOTIONS].clear();
}

}  // namespace paddock
