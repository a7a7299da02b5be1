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
std::string pointer_of(Value channel) {
  const Value target = member(channel, "target");
  const std::string path = text_of(member(target, "path"));
  return path == "pointer" ? text_of(member(extension_in(target, "KHR_animation_pointer"), "pointer"))
                           : fmt::format("/nodes/{}/{}", index_of(member(target, "node")), path);
}

std::optional<Property> property_at(const std::string& pointer) {
  static const std::map<std::string, ChannelPath> kPaths{
      {"/nodes//translation", ChannelPath::translation},
      {"/nodes//rotation", ChannelPath::rotation},
      {"/nodes//scale", ChannelPath::scale},
      {"/nodes//weights", ChannelPath::weight},
      {"/nodes//extensions/KHR_node_visibility/visible", ChannelPath::visibility},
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

/// `keys` has a slope in, a value and a slope out for each time. Those that add_key() would drop are dropped.
std::vector<SplineKey> spline_of(ChannelPath path, std::span<const vec4> times, std::span<const vec4> keys) {
  std::vector<SplineKey> spline;
  for (std::size_t i = 0; i < times.size(); ++i) {
    SplineKey key{times[i].x, keys[3 * i], keys[3 * i + 1], keys[3 * i + 2]};
    if (path == ChannelPath::rotation && std::abs(glm::length(key.value) - 1) > 1e-4F)
      key.value = glm::normalize(glm::dvec4(key.value));
    const bool is_sound =
        is_finite(key.time) && is_finite(key.slope_in) && is_finite(key.value) && is_finite(key.slope_out);
    if (is_sound && key.time >= 0 && (spline.empty() || key.time > spline.back().time)) spline.push_back(key);
  }
  return spline;
}

/// Gives the channel keys that lie on its spline, as closely as it takes for straight lines between them to pass for
/// it.
void sample_spline(Channel& channel) {
  constexpr float kShareOfSize = 5e-4F, kMostSteps = 64;
  const std::vector<SplineKey>& spline = channel.spline;
  float size = 0;
  for (std::size_t i = 1; i < spline.size(); ++i) {
    const float swing = (glm::length(spline[i - 1].slope_out) + glm::length(spline[i].slope_in)) *
                        (spline[i].time - spline[i - 1].time) / 8;
    size = std::max({size, glm::distance(spline[i].value, spline[0].value), swing});
  }
  for (std::size_t i = 0; i < spline.size() && channel.times.size() <= limits::kAnimationKeys; ++i) {
    add_key(channel, spline[i].time, spline[i].value);
    if (i + 1 == spline.size() || !(size > 0)) continue;
    const float span = spline[i + 1].time - spline[i].time;
    const vec4 from = spline[i].value, to = spline[i + 1].value, leaving = span * spline[i].slope_out,
               arriving = span * spline[i + 1].slope_in;
    // A chord strays by an eighth of the second derivative, which is greatest at an end. A turn bends by itself.
    const float bend = std::max(glm::length(6.0F * (to - from) - 4.0F * leaving - 2.0F * arriving),
                                glm::length(6.0F * (from - to) + 2.0F * leaving + 4.0F * arriving)) +
                       (channel.path == ChannelPath::rotation ? glm::dot(to - from, to - from) : 0);
    const auto steps = static_cast<int>(std::fmin(std::ceil(std::sqrt(bend / (8 * kShareOfSize * size))), kMostSteps));
    for (int step = 1; step < steps; ++step) {
      const float s = static_cast<float>(step) / static_cast<float>(steps), rest = 1 - s;
      add_key(channel, spline[i].time + s * span,
              rest * rest * ((1 + 2 * s) * from + s * leaving) + s * s * ((3 - 2 * s) * to - rest * arriving));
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

  Animation read(Value json) {
    SplitExtras split = file_.extras_of(json, extra::Holder::animation);
    const Value extras = split.own;
    const std::string name = text_of(member(json, "name"));
    const Value loop = member(extras, extra::kLoop);
    Animation animation{name,
                        loop.is_null() ? !name.starts_with("once") : flag_of(loop),
                        {},
                        flag_of(member(extras, extra::kClip)),
                        std::move(split.foreign)};
    const Value samplers = member(json, "samplers");
    for (const Value use : items(member(json, "channels"))) {
      const std::optional<Property> property = property_at(pointer_of(use));
      const Value sampler = item(samplers, index_of(member(use, "sampler")));
      if (property && add_channels(sampler, *property, animation)) continue;
      sampler.take_whole();
      if (!property || !file_.is_paddocks())
        scene_.warnings.add("animation of these is left out",
                            pointer_of(use).empty() ? "something in " + name : pointer_of(use));
    }
    for (const Value frames : items(member(extras, extra::kFrames))) add_frames(frames, animation);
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
  std::vector<Channel> read_sampler(Value sampler, ChannelPath path, std::size_t count) {
    const std::vector<vec4> times = file_.vectors(member(sampler, "input"));
    const std::vector<vec4> all = file_.vectors(member(sampler, "output"));
    const std::string interpolation = text_of(member(sampler, "interpolation"));
    const bool is_spline = interpolation == "CUBICSPLINE";
    if (all.size() != times.size() * count * (is_spline ? 3 : 1))
      file_.fail("an animation's times and values differ in number");
    if (all.size() > limits::kAnimationKeys / 3) refuse_keys();
    std::vector<Channel> channels;
    std::size_t sampled_keys = 0;
    for (Index morph = 0; morph < count; ++morph) {
      Channel& channel = channels.emplace_back(Channel{.path = path, .step = interpolation == "STEP", .morph = morph});
      std::vector<vec4> keys;
      for (std::size_t i = morph; i < all.size(); i += count) keys.push_back(all[i]);
      if (is_spline) channel.spline = spline_of(path, times, keys);
      sample_spline(channel);
      if ((sampled_keys += channel.times.size()) > limits::kAnimationKeys) refuse_keys();
      for (std::size_t key = 0; key < times.size() && !is_spline; ++key) add_key(channel, times[key].x, keys[key]);
    }
    return channels;
  }

  /// Returns whether the scene has what it moves.
  bool add_channels(Value sampler, Property property, Animation& animation) {
    const Value node = item(peek(file_.root(), "nodes"), property.index);
    const Value extras = file_.origin() >= Origin::extras_of_an_export ? member(node, "extras") : Value();
    if (property.path == ChannelPath::scale && file_.is_paddocks() && !member(extras, extra::kFrame).is_null())
      return false;
    if (property.path == ChannelPath::scale && flag_of(member(extras, extra::kSwitched)))
      property.path = ChannelPath::visibility;
    const bool is_weight = property.path == ChannelPath::weight;
    const auto& places = is_weight                             ? counterparts_.meshes
                         : property.path > ChannelPath::weight ? counterparts_.materials
                                                               : counterparts_.nodes;
    const auto [first, end] = places.equal_range(property.index);
    const std::size_t count = first == end ? 0 : is_weight ? scene_.meshes[first->second].weights.size() : 1;
    if (count == 0) return false;
    for (Channel& channel : read_sampler(sampler, property.path, count)) {
      if (channel.path == ChannelPath::visibility) {
        channel.step = true;
        channel.spline.clear();
        for (vec4& value : channel.values) value = vec4(value.x > 0.5F ? 1 : 0, 0, 0, 0);
      }
      for (auto place = first; place != end; ++place) keep(channel, place->second, animation);
    }
    return true;
  }

  void add_frames(Value listed, Animation& animation) {
    for (const Value material : items(member(listed, "materials"))) {
      for (auto [place, end] = counterparts_.materials.equal_range(index_of(material)); place != end; ++place) {
        const std::size_t frames = scene_.materials[place->second].frames.size();
        Channel channel{.path = ChannelPath::frame, .step = true};
        for (const Value key : items(member(listed, "keys")))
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
  for (const Value animation : items(peek(file.root(), "animations"))) {
    for (const Value channel : items(member(animation, "channels"))) {
      const std::optional<Property> property = property_at(pointer_of(channel));
      if (property && property->path > ChannelPath::weight && property->path != ChannelPath::color)
        materials.insert(property->index);
    }
  }
  return materials;
}

void add_animations(GltfFile& file, const Counterparts& counterparts, Scene& scene) {
  AnimationReader reader(file, counterparts, scene);
  for (const Value json : items(member(file.root(), "animations"))) {
    Animation animation = reader.read(json);
    if (!animation.channels.empty()) scene.animations.push_back(std::move(animation));
  }
  if (!file.is_paddocks()) find_clips(scene.animations);
}

}  // namespace paddock::gltf
