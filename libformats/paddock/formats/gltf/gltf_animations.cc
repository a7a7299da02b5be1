#include "paddock/formats/gltf/gltf_animations.h"

#include <algorithm>
#include <charconv>
#include <tuple>

namespace paddock::gltf {
namespace {

/// What a channel animates, in the file's numbers.
struct Property {
  Index index = 0;
  ChannelPath path = ChannelPath::translation;
};

/// A node's path is written as the pointer that means the same.
std::string pointer_of(const Json& channel) {
  const Json& target = member(channel, "target");
  const std::string path = text_of(member(target, "path"));
  return path == "pointer" ? text_of(member(member(member(target, "extensions"), "KHR_animation_pointer"), "pointer"))
                           : fmt::format("/nodes/{}/{}", index_of(member(target, "node")), path);
}

std::optional<Property> property_at(const std::string& pointer) {
  static const std::map<std::string, ChannelPath> kPaths{
      {"/nodes//translation", ChannelPath::translation},
      {"/nodes//rotation", ChannelPath::rotation},
      {"/nodes//scale", ChannelPath::scale},
      {"/nodes//weights", ChannelPath::weight},
      {"/materials//pbrMetallicRoughness/baseColorFactor", ChannelPath::color},
      {"/materials//pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/offset",
       ChannelPath::uv_offset},
      {"/materials//pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/scale",
       ChannelPath::uv_scale},
      {"/materials//pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/rotation",
       ChannelPath::uv_rotation}};
  const std::size_t start = std::min(pointer.find_first_of("0123456789"), pointer.size());
  Index index = 0;
  const char* end = std::from_chars(pointer.data() + start, pointer.data() + pointer.size(), index).ptr;
  const auto path = kPaths.find(pointer.substr(0, start) + end);
  return path == kPaths.end() ? std::nullopt : std::optional(Property{index, path->second});
}

/// Keys that are not finite, or not later than the one before, are dropped.
void add_key(Channel& channel, float time, vec4 value) {
  if (channel.path == ChannelPath::rotation) value = glm::normalize(glm::dvec4(value));
  if (!is_finite(value) || !is_finite(time) || time < 0 || (!channel.times.empty() && time <= channel.times.back()))
    return;
  channel.times.push_back(time);
  channel.values.push_back(channel.path == ChannelPath::color ? glm::clamp(value, 0.0F, 1.0F) : value);
}

/// `keys` has a slope in, a value and a slope out for each time.
void add_spline(Channel& channel, std::span<const vec4> times, std::span<const vec4> keys) {
  constexpr int kSteps = 8;
  for (std::size_t key = 0; key < times.size(); ++key) {
    add_key(channel, times[key].x, keys[3 * key + 1]);
    for (int step = 1; step < kSteps && key + 1 < times.size(); ++step) {
      const float span = times[key + 1].x - times[key].x, s = static_cast<float>(step) / kSteps, rest = 1 - s;
      add_key(channel, times[key].x + s * span,
              rest * rest * ((1 + 2 * s) * keys[3 * key + 1] + s * span * keys[3 * key + 2]) +
                  s * s * ((3 - 2 * s) * keys[3 * key + 4] - rest * span * keys[3 * key + 3]));
    }
  }
}

/// Animations that would fight over something are clips. This is for a file that does not say.
void find_clips(std::span<Animation> animations) {
  std::map<std::tuple<Index, ChannelPath, Index>, Animation*> players;
  for (Animation& animation : animations) {
    for (const Channel& channel : animation.channels) {
      Animation* other = players.try_emplace({channel.target, channel.path, channel.morph}, &animation).first->second;
      if (other != &animation) other->is_clip = animation.is_clip = true;
    }
  }
}

class AnimationReader {
 public:
  AnimationReader(GltfFile& file, const Counterparts& counterparts, Scene& scene)
      : file_(file), counterparts_(counterparts), scene_(scene) {}

  Animation read(const Json& json) {
    const Json& extras = member(json, "extras");
    const std::string name = text_of(member(json, "name"));
    const Json& loop = member(extras, extra::kLoop);
    Animation animation{
        name, loop.is_null() ? !name.starts_with("once") : flag_of(loop), {}, flag_of(member(extras, extra::kClip))};
    for (const Json& use : items(member(json, "channels"))) {
      const std::optional<Property> property = property_at(pointer_of(use));
      if (!property) scene_.warnings.add("animation of these is left out", pointer_of(use));
      if (property)
        add_channels(item(member(json, "samplers"), index_of(member(use, "sampler"))), *property, animation);
    }
    for (const Json& frames : items(member(extras, extra::kFrames))) add_frames(frames, animation);
    return animation;
  }

 private:
  void keep(Channel channel, Index target, Animation& animation) {
    if ((keys_ += channel.times.size()) > limits::kAnimationKeys) refuse_keys();
    channel.target = target;
    if (!channel.times.empty()) animation.channels.push_back(std::move(channel));
  }

  [[noreturn]] void refuse_keys() const {
    file_.fail(fmt::format("it is past the limit of {} animation keys", limits::kAnimationKeys));
  }

  /// One channel, or one for each of `count` weights.
  std::vector<Channel> read_sampler(const Json& sampler, ChannelPath path, std::size_t count) {
    const std::vector<vec4> times = file_.vectors(static_cast<int>(index_of(member(sampler, "input"))));
    const std::vector<vec4> all = file_.vectors(static_cast<int>(index_of(member(sampler, "output"))));
    const std::string interpolation = text_of(member(sampler, "interpolation"));
    const bool is_spline = interpolation == "CUBICSPLINE";
    if (all.size() != times.size() * count * (is_spline ? 3 : 1))
      file_.fail("an animation's times and values differ in number");
    if (all.size() > limits::kAnimationKeys / 3) refuse_keys();
    std::vector<Channel> channels;
    for (Index morph = 0; morph < count; ++morph) {
      Channel& channel = channels.emplace_back(Channel{.path = path, .step = interpolation == "STEP", .morph = morph});
      std::vector<vec4> keys;
      for (std::size_t i = morph; i < all.size(); i += count) keys.push_back(all[i]);
      if (is_spline) add_spline(channel, times, keys);
      for (std::size_t key = 0; key < times.size() && !is_spline; ++key) add_key(channel, times[key].x, keys[key]);
    }
    return channels;
  }

  void add_channels(const Json& sampler, Property property, Animation& animation) {
    const Json& extras = member(file_.raw("nodes", property.index), "extras");
    if (property.path == ChannelPath::scale && file_.is_paddocks() && !member(extras, extra::kFrame).is_null()) return;
    if (property.path == ChannelPath::scale && flag_of(member(extras, extra::kSwitched)))
      property.path = ChannelPath::visibility;
    const bool is_weight = property.path == ChannelPath::weight;
    const auto& places = is_weight                             ? counterparts_.meshes
                         : property.path > ChannelPath::weight ? counterparts_.materials
                                                               : counterparts_.nodes;
    const auto [first, end] = places.equal_range(property.index);
    const std::size_t count = first == end ? 0 : is_weight ? scene_.meshes[first->second].weights.size() : 1;
    if (count == 0) return;
    for (Channel& channel : read_sampler(sampler, property.path, count)) {
      if (channel.path == ChannelPath::visibility) {
        channel.step = true;
        for (vec4& value : channel.values) value = vec4(value.x > 0.5F ? 1 : 0, 0, 0, 0);
      }
      for (auto place = first; place != end; ++place) keep(channel, place->second, animation);
    }
  }

  void add_frames(const Json& listed, Animation& animation) {
    for (const Json& material : items(member(listed, "materials"))) {
      for (auto [place, end] = counterparts_.materials.equal_range(index_of(material)); place != end; ++place) {
        const std::size_t frames = scene_.materials[place->second].frames.size();
        Channel channel{.path = ChannelPath::frame, .step = true};
        for (const Json& key : items(member(listed, "keys")))
          add_key(channel, number_of(item(key, 0)),
                  vec4(std::min<std::size_t>(index_of(item(key, 1)), frames), 0, 0, 0));
        keep(std::move(channel), place->second, animation);
      }
    }
  }

  GltfFile& file_;
  const Counterparts& counterparts_;
  Scene& scene_;
  std::size_t keys_ = 0;
};

}  // namespace

std::set<Index> materials_with_moving_textures(const GltfFile& file) {
  std::set<Index> materials;
  for (const Json& animation : items(member(file.json(), "animations"))) {
    for (const Json& channel : items(member(animation, "channels"))) {
      const std::optional<Property> property = property_at(pointer_of(channel));
      if (property && property->path > ChannelPath::weight && property->path != ChannelPath::color)
        materials.insert(property->index);
    }
  }
  return materials;
}

void add_animations(GltfFile& file, const Counterparts& counterparts, Scene& scene) {
  AnimationReader reader(file, counterparts, scene);
  for (const Json& json : items(member(file.json(), "animations"))) {
    Animation animation = reader.read(json);
    if (!animation.channels.empty()) scene.animations.push_back(std::move(animation));
  }
  if (!file.is_paddocks()) find_clips(scene.animations);
}

}  // namespace paddock::gltf
