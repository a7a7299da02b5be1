#include "paddock/formats/omt/omt_motion.h"

#include <fmt/core.h>

#include <algorithm>

namespace paddock::omt {

void add_looping_channel(Scene& scene, Channel channel) {
  const std::string name = fmt::format("every {:g} s", channel.times.back());
  auto animation = std::ranges::find(scene.animations, name, &Animation::name);
  if (animation == scene.animations.end()) animation = scene.animations.insert(animation, Animation{name});
  animation->channels.push_back(std::move(channel));
}

void add_morph_animations(Scene& scene, Index mesh, std::span<const MorphSequence> sequences) {
  Index first = 0;
  for (std::size_t number = 0; number < sequences.size(); ++number) {
    const std::size_t frames = sequences[number].size();
    std::vector<float> starts{0};
    for (const MorphFrame& frame : sequences[number])
      starts.push_back(std::max(starts.back() + frame.seconds, std::nextafter(starts.back(), limits::kCoordinate)));
    const bool is_clip = sequences.size() > 1;
    const std::string& name = scene.meshes[mesh].name;
    Animation animation{is_clip ? fmt::format("{} {}", name, number) : name, true, {}, is_clip};
    for (std::size_t frame = 0; frame < frames; ++frame) {
      Channel& channel =
          animation.channels.emplace_back(Channel{.target = mesh, .path = ChannelPath::weight, .morph = first++});
      // It rises from the frame before and falls to the one after. The last turns into the first again.
      for (std::size_t key = 0; key <= frames; ++key) {
        if (key % frames != 0 && key + 1 != frame && key != frame && key != frame + 1 &&
            !(frame == 0 && key + 1 == frames))
          continue;
        channel.times.push_back(starts[key]);
        channel.values.emplace_back(key % frames == frame ? 1 : 0, 0, 0, 0);
      }
    }
    if (frames > 0) scene.animations.push_back(std::move(animation));
  }
}

void add_flip_book(Scene& scene, Index material, const StoredMaterial& stored) {
  const std::size_t frames = scene.materials[material].frames.size() + 1;
  const float seconds = stored.ambient.r > 1e-6F && stored.ambient.r <= 1 ? stored.ambient.r : 0.5F;
  Channel channel{material, ChannelPath::frame, true};
  for (std::size_t key = 0; key <= frames; ++key) {
    channel.times.push_back(static_cast<float>(key) * seconds);
    channel.values.emplace_back(key % frames, 0, 0, 0);
  }
  if (frames > 1) add_looping_channel(scene, std::move(channel));
}

}  // namespace paddock::omt
