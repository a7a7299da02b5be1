// A Scene as a function of time. Channels are looked up by what they move, and no longer by the animation that holds
// them, so two Scenes that group or key the same motion differently give the same values.
#include "paddock/compare/timeline.h"

#include <algorithm>

#include "paddock/passes/pose.h"
#include "paddock/scene/transform.h"

namespace paddock {

vec4 TimedChannel::at(double seconds) const {
  if (animation->loops && length > 0) seconds -= std::floor(seconds / length) * length;
  return value_at(*channel, static_cast<float>(seconds));
}

Timeline::Timeline(const Scene& scene, const Animation* clip) : scene_(scene) {
  const auto play = [&](const Animation& animation) {
    const float length = length_of(animation);
    for (const Channel& channel : animation.channels)
      channels_[{channel.target, channel.path, channel.morph}] = {&channel, &animation, length};
  };
  for (const Animation& animation : scene.animations) {
    if (!animation.is_clip) play(animation);
  }
  if (clip) play(*clip);
  for (Index i = 0; i < scene.nodes.size(); ++i) {
    const Node& node = scene.nodes[i];
    movers_.push_back(transform_channels(i).empty() ? mover_of(node.parent) : i);
    switches_.push_back(node.dormant || find(i, ChannelPath::visibility) ? i : switch_of(node.parent));
  }
}

const TimedChannel* Timeline::find(Index target, ChannelPath path, Index morph) const {
  const auto found = channels_.find({target, path, morph});
  return found == channels_.end() ? nullptr : &found->second;
}

std::vector<const TimedChannel*> Timeline::find_all(Index target, ChannelPath first, ChannelPath last) const {
  std::vector<const TimedChannel*> found;
  const auto end = channels_.upper_bound({target, last, kNoIndex});
  for (auto next = channels_.lower_bound({target, first, 0}); next != end; ++next) found.push_back(&next->second);
  return found;
}

vec4 Timeline::value_at(Index target, ChannelPath path, double seconds, Index morph) const {
  const TimedChannel* channel = find(target, path, morph);
  return channel ? channel->at(seconds) : still_value(scene_, target, path, morph);
}

Transform Timeline::transform_at(Index node, double seconds) const {
  Transform transform = scene_.nodes[node].transform;
  if (movers_[node] != node) return transform;
  for (const TimedChannel* timed : transform_channels(node))
    set_transform_part(transform, timed->channel->path, timed->at(seconds));
  return transform;
}

UvTransform Timeline::uv_transform_at(Index material, double seconds) const {
  return {value_at(material, ChannelPath::uv_offset, seconds), value_at(material, ChannelPath::uv_scale, seconds),
          value_at(material, ChannelPath::uv_rotation, seconds).x};
}

dmat4 Timeline::world_at(Index node, double seconds) const {
  dmat4 world(1);
  for (; node != kNoIndex; node = scene_.nodes[node].parent) world = to_matrix(transform_at(node, seconds)) * world;
  return world;
}

float length_of(const Animation& animation) {
  float length = 0;
  for (const Channel& channel : animation.channels) length = std::max(length, channel.times.back());
  return length;
}

vec4 still_value(const Scene& scene, Index target, ChannelPath path, Index morph) {
  switch (path) {
    case ChannelPath::translation:
      return {scene.nodes[target].transform.translation, 0};
    case ChannelPath::rotation:
      return as_vec4(scene.nodes[target].transform.rotation);
    case ChannelPath::scale:
      return {scene.nodes[target].transform.scale, 0};
    case ChannelPath::visibility:
      return {scene.nodes[target].dormant ? 0 : 1, 0, 0, 0};
    case ChannelPath::weight:
      return {scene.meshes[target].weights[morph], 0, 0, 0};
    case ChannelPath::uv_offset:
      return {scene.materials[target].uv.offset, 0, 0};
    case ChannelPath::uv_scale:
      return {scene.materials[target].uv.scale, 0, 0};
    case ChannelPath::uv_rotation:
      return {scene.materials[target].uv.rotation, 0, 0, 0};
    case ChannelPath::color:
      return scene.materials[target].color;
    case ChannelPath::frame:
      break;
  }
  return vec4(0);
}

void set_transform_part(Transform& transform, ChannelPath path, vec4 value) {
  if (path == ChannelPath::translation) transform.translation = value;
  if (path == ChannelPath::rotation) transform.rotation = quat(value.w, value.x, value.y, value.z);
  if (path == ChannelPath::scale) transform.scale = value;
}

std::vector<double> telling_times(std::span<const TimedChannel* const> channels) {
  std::vector<double> times{0};
  for (const TimedChannel* timed : channels) {
    double previous = 0;
    // Each key and each moment half way to it, over two cycles, so that a wrong length of the loop shows.
    for (const double start : {0.0F, timed->length}) {
      for (const float key : timed->channel->times) {
        times.insert(times.end(), {(previous + start + key) / 2, start + key});
        previous = start + key;
      }
    }
  }
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
  return times;
}

}  // namespace paddock
