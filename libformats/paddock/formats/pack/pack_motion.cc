#include "paddock/formats/pack/pack_motion.h"

#include <algorithm>

#include "paddock/base/error.h"
#include "paddock/scene/runtime_types.h"
#include "pdk_internal.h"

namespace paddock::pack {
namespace {

template <class Vector>
void clear_if_zero(std::vector<Vector>& values) {
  if (std::ranges::count(values, Vector(0)) == std::ssize(values)) values.clear();
}

class MotionReader {
 public:
  MotionReader(const pdk_scene* from, Importer& importer)
      : from_(from), importer_(importer), scene_(importer.scene()) {}

  void read_nodes_and_materials(const std::function<ImageJob(std::uint32_t)>& image_job) {
    for (Index i = 0; const pdk_node_motion& motion : all<pdk_node_motion>(PDK_NODE_MOTIONS)) {
      scene_.nodes[i].dormant = motion.dormant != 0;
      scene_.nodes[i++].billboard = static_cast<Billboard>(motion.billboard);
    }
    for (Index i = 0; const pdk_material_motion& motion : all<pdk_material_motion>(PDK_MATERIAL_MOTIONS)) {
      scene_.materials[i].uv = {
          {motion.uv_offset[0], motion.uv_offset[1]}, {motion.uv_scale[0], motion.uv_scale[1]}, motion.uv_rotation};
      for (const pdk_frame frame : some<pdk_frame>(PDK_FRAMES, motion.frames))
        importer_.add_frame(i, frame.image == PDK_NONE ? std::nullopt : std::optional(image_job(frame.image)));
      ++i;
    }
  }

  void read_meshes() {
    const auto motions = all<pdk_mesh_motion>(PDK_MESH_MOTIONS);
    weights_.resize(pdk_weight_count(from_), {kNoIndex, 0});
    for (Index i = 0; i < motions.size(); ++i) {
      Mesh& mesh = scene_.meshes[i];
      for (const pdk_bone& bone : some<pdk_bone>(PDK_BONES, motions[i].bones))
        mesh.bones.push_back({bone.node, from_pdk(bone.inverse_bind)});
      for (const float weight : some<float>(PDK_WEIGHTS, motions[i].weights)) {
        const Index morph = append(mesh.weights, weight);
        weights_[motions[i].weights.first + morph] = {i, morph};
      }
      for (Index index = pdk_mesh_at(from_, i)->primitives.first; Primitive & primitive : mesh.primitives) {
        if (const auto* uvs = reinterpret_cast<const vec2*>(pdk_second_uvs(from_, index)))
          primitive.second_uvs.assign(uvs, uvs + primitive.positions.size());
        if (mesh.deforms()) read_deformation(all<pdk_primitive_motion>(PDK_PRIMITIVE_MOTIONS)[index], mesh, primitive);
        ++index;
      }
    }
  }

  void read_animations() {
    const auto motions = all<pdk_animation_motion>(PDK_ANIMATION_MOTIONS);
    for (Index i = 0; i < scene_.animations.size(); ++i) {
      Animation& animation = scene_.animations[i];
      const pdk_range channels = pdk_animation_at(from_, i)->channels;
      for (Index k = 0; k < channels.count; ++k)
        animation.channels.push_back(channel_of(*pdk_channel_at(from_, channels.first + k)));
      if (motions.empty()) continue;
      animation.is_clip = motions[i].is_clip != 0;
      for (const pdk_channel& curve : some<pdk_channel>(PDK_CURVES, motions[i].curves))
        animation.channels.push_back(channel_of(curve));
    }
  }

 private:
  /// The records of these tables never grow, so they lie as an array.
  template <class Record>
  std::span<const Record> all(int table) const {
    return {static_cast<const Record*>(pdk_record_at(from_, table, 0)), from_->tables[table].count};
  }
  template <class Record>
  std::span<const Record> some(int table, pdk_range range) const {
    return all<Record>(table).subspan(range.first, range.count);
  }

  void read_deformation(const pdk_primitive_motion& motion, const Mesh& mesh, Primitive& primitive) {
    const auto count = static_cast<Index>(primitive.positions.size());
    if ((offsets_ += std::size_t{count} * mesh.weights.size()) > limits::kVertices)
      throw Error(importer_.file().label(), "a scene's morphs are past the limit on size");
    for (const pdk_bound_vertex& vertex :
         some<pdk_bound_vertex>(PDK_BOUND_VERTICES, {motion.first_bound_vertex, count})) {
      primitive.bind_positions.push_back(from_pdk(vertex.position));
      if (!primitive.normals.empty()) primitive.bind_normals.push_back(from_pdk(vertex.normal));
    }
    if (!mesh.bones.empty()) {
      const auto influences = some<Influence>(PDK_INFLUENCES, {motion.first_influence, count});
      primitive.influences.assign(influences.begin(), influences.end());
    }
    for (Index m = 0; m < mesh.weights.size(); ++m) {
      Morph& morph = primitive.morphs.emplace_back();
      for (const pdk_offset& offset : some<pdk_offset>(PDK_OFFSETS, {motion.first_offset + m * count, count})) {
        morph.positions.push_back(from_pdk(offset.position));
        morph.normals.push_back(from_pdk(offset.normal));
        morph.uvs.emplace_back(offset.uv[0], offset.uv[1]);
      }
      clear_if_zero(morph.normals);
      clear_if_zero(morph.uvs);
    }
  }

  Channel channel_of(const pdk_channel& stored) const {
    Channel channel{stored.node, static_cast<ChannelPath>(stored.path), stored.steps != 0};
    if (channel.path == ChannelPath::weight) std::tie(channel.target, channel.morph) = weights_[stored.node];
    for (Index i = 0; i < stored.keys.count; ++i) {
      const pdk_key& key = *pdk_key_at(from_, stored.keys.first + i);
      channel.times.push_back(key.seconds);
      channel.values.emplace_back(key.value[0], key.value[1], key.value[2], key.value[3]);
    }
    return channel;
  }

  const pdk_scene* from_;
  Importer& importer_;
  Scene& scene_;
  std::vector<std::pair<Index, Index>> weights_;  ///< The mesh and the morph of each.
  std::size_t offsets_ = 0;
};

}  // namespace

void read_motion(const pdk_scene* from, Importer& importer,
                 const std::function<ImageJob(std::uint32_t image)>& image_job) {
  MotionReader reader(from, importer);
  reader.read_nodes_and_materials(image_job);
  reader.read_meshes();
  reader.read_animations();
}

}  // namespace paddock::pack
