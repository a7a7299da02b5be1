#include "paddock/passes/pose.h"

#include <algorithm>
#include <utility>

#include <cassert>
#include "paddock/scene/transform.h"

namespace paddock {
namespace {

quat rotation_in(vec4 value) { return {value.w, value.x, value.y, value.z}; }

/// Morphs and then skins the bind pose, as glTF does, and keeps that pose beside the result.
void settle(Primitive& primitive, std::span<const float> weights, std::span<const dmat4> bones) {
  primitive = in_bind_pose(std::move(primitive));
  primitive.bind_positions = primitive.positions;
  primitive.bind_normals = primitive.normals;
  for (std::size_t i = 0; i < primitive.positions.size(); ++i) {
    vec3 position = primitive.positions[i], normal = primitive.normals.empty() ? kUp : primitive.normals[i];
    for (std::size_t m = 0; m < weights.size(); ++m) {
      const Morph& morph = primitive.morphs[m];
      position += weights[m] * morph.positions[i];
      if (!morph.normals.empty()) normal += weights[m] * morph.normals[i];
    }
    dmat4 matrix(bones.empty() ? 1 : 0);
    for (int k = 0; k < 4 && !bones.empty(); ++k)
      matrix += bones[primitive.influences[i].bones[k]] * double{primitive.influences[i].weights[k]};
    primitive.positions[i] = transform_point(matrix, position);
    if (!primitive.normals.empty()) primitive.normals[i] = normalize_or(dmat3(matrix) * dvec3(normal), kUp);
  }
}

}  // namespace

vec4 value_at(const Channel& channel, float seconds) {
  assert(!channel.times.empty() && channel.times.size() == channel.values.size());
  const std::size_t after = std::ranges::upper_bound(channel.times, seconds) - channel.times.begin();
  if (after == 0) return channel.values.front();
  const vec4 from = channel.values[after - 1];
  if (channel.step || after == channel.times.size()) return from;
  const float share = (seconds - channel.times[after - 1]) / (channel.times[after] - channel.times[after - 1]);
  return channel.path == ChannelPath::rotation
             ? as_vec4(glm::slerp(rotation_in(from), rotation_in(channel.values[after]), share))
             : glm::mix(from, channel.values[after], share);
}

void hold_until(Channel& channel, float seconds) {
  if (channel.times.back() >= seconds) return;
  channel.times.push_back(seconds);
  channel.values.push_back(channel.values.back());
  if (channel.spline.empty()) return;
  channel.spline.back().slope_out = vec4(0);
  channel.spline.push_back({.time = seconds, .value = channel.spline.back().value});
}

void take_first_frame(Scene& scene, const Animation& animation) {
  for (const Channel& channel : animation.channels) {
    const vec4 value = channel.values.front();
    const Index i = channel.target;
    if (channel.path == ChannelPath::translation) scene.nodes[i].transform.translation = value;
    if (channel.path == ChannelPath::rotation) scene.nodes[i].transform.rotation = rotation_in(value);
    if (channel.path == ChannelPath::scale) scene.nodes[i].transform.scale = value;
    if (channel.path == ChannelPath::visibility) scene.nodes[i].dormant = value.x == 0;
    if (channel.path == ChannelPath::uv_offset) scene.materials[i].uv.offset = value;
    if (channel.path == ChannelPath::uv_scale) scene.materials[i].uv.scale = value;
    if (channel.path == ChannelPath::uv_rotation) scene.materials[i].uv.rotation = value.x;
  }
}

void settle_meshes(Scene& scene) {
  std::vector<dmat4> world;
  for (Mesh& mesh : scene.meshes) {
    if (mesh.bones.empty() && std::ranges::count(mesh.weights, 0.0F) == std::ssize(mesh.weights)) continue;
    if (world.empty()) world = world_matrices(scene);
    std::vector<dmat4> bones;
    bones.reserve(mesh.bones.size());
    for (const Bone& bone : mesh.bones) bones.push_back(world[bone.node] * bone.inverse_bind);
    for (Primitive& primitive : mesh.primitives) settle(primitive, mesh.weights, bones);
  }
}

Primitive in_bind_pose(Primitive primitive) {
  if (!primitive.bind_positions.empty()) primitive.positions = std::exchange(primitive.bind_positions, {});
  if (!primitive.bind_normals.empty()) primitive.normals = std::exchange(primitive.bind_normals, {});
  return primitive;
}

void freeze(Primitive& primitive) {
  primitive.influences.clear();
  primitive.morphs.clear();
  primitive.bind_positions.clear();
  primitive.bind_normals.clear();
}

}  // namespace paddock
