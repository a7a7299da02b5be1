#include "paddock/render/posture.h"

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>
#include <map>

#include "paddock/scene/runtime_types.h"

namespace paddock {
namespace {

vec4 four_floats(const float (&v)[4]) { return {v[0], v[1], v[2], v[3]}; }
quat rotation_from(vec4 v) { return glm::normalize(quat(v.w, v.x, v.y, v.z)); }

vec4 value_at(const pdk_scene* scene, const pdk_channel& channel, float seconds) {
  const auto key = [&](std::uint32_t i) -> const pdk_key& { return *pdk_key_at(scene, channel.keys.first + i); };
  std::uint32_t before = 0;
  for (std::uint32_t after = channel.keys.count; after - before > 1;) {
    const std::uint32_t middle = before + (after - before) / 2;
    (key(middle).seconds <= seconds ? before : after) = middle;
  }
  const vec4 from = four_floats(key(before).value);
  if (channel.steps != 0 || before + 1 == channel.keys.count) return from;
  const vec4 to = four_floats(key(before + 1).value);
  const float share = saturate((seconds - key(before).seconds) / (key(before + 1).seconds - key(before).seconds));
  return channel.path == PDK_ROTATION ? as_vec4(glm::slerp(rotation_from(from), rotation_from(to), share))
                                      : glm::mix(from, to, share);
}

void play(const pdk_scene* scene, const pdk_animation& animation, double seconds,
          std::map<std::uint32_t, pdk_node>& moved) {
  std::vector<const pdk_channel*> channels;
  float length = 0;
  for (std::uint32_t i = 0; i < animation.channels.count; ++i) {
    const pdk_channel* channel = pdk_channel_at(scene, animation.channels.first + i);
    if (channel->keys.count == 0) continue;
    channels.push_back(channel);
    length = std::max(length, pdk_key_at(scene, channel->keys.first + channel->keys.count - 1)->seconds);
  }
  const auto time = static_cast<float>(animation.loops != 0 && length > 0 ? std::fmod(seconds, length) : seconds);
  for (const pdk_channel* channel : channels) {
    pdk_node& node = moved.try_emplace(channel->node, *pdk_node_at(scene, channel->node)).first->second;
    const vec4 value = value_at(scene, *channel, time);
    if (channel->path == PDK_TRANSLATION) node.translation = to_pdk(vec3(value));
    if (channel->path == PDK_SCALE) node.scale = to_pdk(vec3(value));
    for (int i = 0; i < 4 && channel->path == PDK_ROTATION; ++i) node.rotation[i] = value[i];
  }
}

}  // namespace

Posture stored_posture(const pdk_scene* scene) {
  Posture posture(pdk_count(scene, PDK_NODES));
  for (std::uint32_t i = 0; i < posture.size(); ++i) posture[i] = from_pdk(pdk_node_at(scene, i)->world);
  return posture;
}

Posture posture_at(const pdk_scene* scene, double seconds) {
  std::map<std::uint32_t, pdk_node> moved;
  for (std::uint32_t i = 0; i < pdk_count(scene, PDK_ANIMATIONS); ++i)
    play(scene, *pdk_animation_at(scene, i), seconds, moved);
  Posture posture = stored_posture(scene);
  for (std::uint32_t i = 0; i < posture.size(); ++i) {
    const pdk_node& stored = *pdk_node_at(scene, i);
    if (!moved.contains(i) && !moved.contains(stored.parent)) continue;
    const pdk_node& node = moved.try_emplace(i, stored).first->second;
    const glm::mat4 placed =
        glm::translate(node.parent == PDK_NONE ? glm::mat4(1) : posture[node.parent], from_pdk(node.translation));
    posture[i] = glm::scale(placed * glm::mat4_cast(rotation_from(four_floats(node.rotation))), from_pdk(node.scale));
  }
  return posture;
}

}  // namespace paddock
