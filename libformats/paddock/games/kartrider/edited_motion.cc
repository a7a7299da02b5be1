#include "paddock/games/kartrider/edited_motion.h"

#include <algorithm>
#include <set>

#include "paddock/compare/materials.h"
#include "paddock/games/kartrider/track_edit.h"
#include "paddock/passes/pose.h"
#include "paddock/scene/transform.h"

namespace paddock::kartrider {
namespace {

std::uint32_t milliseconds(double seconds) {
  return static_cast<std::uint32_t>(std::clamp<double>(std::round(seconds * 1000), 0, INT32_MAX));
}

bool changes(const TimedChannel* timed, const std::function<vec4(vec4)>& part = std::identity()) {
  const std::vector<vec4>& values = timed->channel->values;
  return std::ranges::any_of(values, [&](vec4 value) { return part(value) != part(values.front()); });
}

float longest_of(std::span<const TimedChannel* const> channels) {
  float length = 0;
  for (const TimedChannel* timed : channels) length = std::max(length, timed->length);
  return length;
}

vec4 stored_key(ChannelPath path, vec4 value) {
  return {path == ChannelPath::scale ? scale_from_z_up(value) : to_z_up(value),
          path == ChannelPath::rotation ? value.w : 0};
}

/// The game's five numbers for a transform: the opposite of the Animator's formula.
std::array<float, 5> texture_numbers(const UvTransform& uv) {
  const float sine = std::sin(uv.rotation), cosine = std::cos(uv.rotation);
  const vec2 from_centre = uv.offset - 0.5F;
  const vec2 moved(cosine * from_centre.x - sine * from_centre.y, sine * from_centre.x + cosine * from_centre.y);
  const auto unscaled = [](float value, float scale) { return is_finite(value / scale) ? value / scale : 0; };
  return {-0.5F - unscaled(moved.x, uv.scale.x), 0.5F + unscaled(moved.y, uv.scale.y), uv.scale.x, uv.scale.y,
          uv.rotation};
}

}  // namespace

void round_new_times(Scene& scene, const Scene& original) {
  std::set<float> known;
  for (const Animation& animation : original.animations) {
    for (const Channel& channel : animation.channels) known.insert(channel.times.begin(), channel.times.end());
  }
  for (Animation& animation : scene.animations) {
    for (Channel& channel : animation.channels) {
      std::vector<float>& times = channel.times;
      for (std::size_t i = 0; i < times.size(); ++i) {
        const float rounded = static_cast<float>(milliseconds(times[i])) / 1000;
        const bool keeps_order =
            (i == 0 || times[i - 1] < rounded) && (i + 1 == times.size() || rounded < times[i + 1]);
        if (keeps_order && !known.contains(times[i])) times[i] = rounded;
      }
    }
  }
}

one_s::Controller& ControllerWriter::controller_for(one_s::Class type, const Channels& channels) {
  auto& controller = document_.add_object<one_s::Controller>(type);
  const auto plays_once = [](const TimedChannel* timed) { return changes(timed) && !timed->animation->loops; };
  controller.cycle = std::ranges::any_of(channels, plays_once) ? one_s::kHold : one_s::kLoop;
  controller.stop = milliseconds(longest_of(channels));
  return controller;
}

const one_s::KeyList* ControllerWriter::keys_of(const Channel& channel, one_s::KeyKind kind,
                                                const std::function<vec4(vec4)>& convert) {
  const bool steps = channel.step || kind == one_s::KeyKind::visibility;
  one_s::KeyList& list = document_.add(one_s::KeyList{kind, steps ? one_s::kStep : one_s::kLinear});
  for (std::size_t i = 0; i < channel.times.size(); ++i)
    list.keys.push_back({milliseconds(channel.times[i]), convert(channel.values[i])});
  return &list;
}

const one_s::KeyList* ControllerWriter::sampled_keys(const Channels& channels, one_s::KeyKind kind, bool is_bent,
                                                     const Sampler& at) {
  constexpr double kStepSeconds = 0.01, kMostSteps = 5000;
  const float length = longest_of(channels);
  Channel channel{.step =
                      std::ranges::all_of(channels, [](const TimedChannel* timed) { return timed->channel->step; })};
  // A value is taken just before each key as well as at it, as it may jump there, or begin its cycle again.
  std::set<float> times{0, length};
  for (const TimedChannel* timed : channels) {
    const double cycles =
        timed->animation->loops && timed->length > 0 ? std::min<double>(length / timed->length, kMostSteps) : 1;
    for (int cycle = 0; cycle < cycles; ++cycle) {
      for (const float key : timed->channel->times)
        times.insert(std::min(static_cast<float>(cycle) * timed->length + key, length));
    }
  }
  const double step = std::max(kStepSeconds, length / kMostSteps);
  for (int i = 1; is_bent && !channel.step && i * step < length; ++i) times.insert(static_cast<float>(i * step));
  for (const float time : times) {
    constexpr float kJump = 1e-3F;
    const vec4 before = at(std::nextafter(time, 0.0F)), after = time == length && !channel.step ? before : at(time);
    if (!channel.step && glm::distance(before, after) > kJump) {
      channel.times.push_back(time);
      channel.values.push_back(before);
    }
    channel.times.push_back(time);
    channel.values.push_back(after);
  }
  return keys_of(channel, kind, std::identity());
}

const one_s::Controller* ControllerWriter::sampled(const Channels& channels, one_s::KeyKind kind, bool is_bent,
                                                   const Sampler& at) {
  one_s::Controller& controller = controller_for(
      kind == one_s::KeyKind::color ? one_s::Class::ColorTontroller : one_s::Class::FloatTontroller, channels);
  controller.keys = sampled_keys(channels, kind, is_bent, at);
  return &controller;
}

const one_s::Controller* ControllerWriter::motion_of(Index node) {
  const Channels channels = timeline_.transform_channels(node);
  if (channels.empty()) return nullptr;
  one_s::Controller& controller = controller_for(one_s::Class::PRSTontroller, channels);
  for (const TimedChannel* timed : channels) {
    const ChannelPath path = timed->channel->path;
    const auto part = static_cast<std::size_t>(path);
    *std::array{&controller.position, &controller.rotation, &controller.scale}.at(part) =
        keys_of(*timed->channel, path == ChannelPath::rotation ? one_s::KeyKind::rotation : one_s::KeyKind::vector,
                [path](vec4 value) { return stored_key(path, value); });
    controller.ranges.at(part) = {0, milliseconds(timed->length)};
  }
  return &controller;
}

const one_s::Controller* ControllerWriter::visibility_of(Index node) {
  const TimedChannel* timed = timeline_.find(node, ChannelPath::visibility);
  if (!timed && !timeline_.scene().nodes[node].dormant) return nullptr;
  one_s::Controller& controller = controller_for(one_s::Class::VisTontroller, timed ? Channels{timed} : Channels());
  controller.keys = keys_of(timed ? *timed->channel : Channel{.times = {0}, .values = {vec4(0)}},
                            one_s::KeyKind::visibility, std::identity());
  return &controller;
}

std::array<const one_s::Controller*, 5> ControllerWriter::texture_motion_of(Index material) {
  std::array<const one_s::Controller*, 5> controllers{};
  const Channels channels = timeline_.find_all(material, ChannelPath::uv_offset, ChannelPath::uv_rotation);
  if (channels.empty() && timeline_.scene().materials[material].uv == UvTransform()) return controllers;
  const bool is_bent = std::ranges::any_of(channels, [](const TimedChannel* timed) {
    return timed->channel->path != ChannelPath::uv_offset && changes(timed);
  });
  for (std::size_t i = 0; i < controllers.size(); ++i) {
    controllers[i] = sampled(channels, one_s::KeyKind::number, is_bent, [&](double seconds) {
      return vec4(texture_numbers(timeline_.uv_transform_at(material, seconds)).at(i));
    });
  }
  return controllers;
}

const one_s::Controller* ControllerWriter::tint_motion_of(Index material) {
  const TimedChannel* timed = timeline_.find(material, ChannelPath::color);
  if (!timed) return nullptr;
  const auto tint_of = [](vec4 color) { return vec4(displayed(color), 1); };
  const bool is_bent = changes(timed, tint_of);
  if (!is_bent && vec3(timed->channel->values.front()) == vec3(timeline_.scene().materials[material].color))
    return nullptr;
  return sampled({timed}, one_s::KeyKind::color, is_bent, [&](double seconds) { return tint_of(timed->at(seconds)); });
}

const one_s::Controller* ControllerWriter::opacity_motion_of(Index material) {
  const TimedChannel* timed = timeline_.find(material, ChannelPath::color);
  return timed ? sampled({timed}, one_s::KeyKind::number, false,
                         [&](double seconds) { return vec4(timed->at(seconds).a); })
               : nullptr;
}

/// The game adds up whole positions, so the unbent mesh is one more target, with the weight that the others leave.
const one_s::Controller* ControllerWriter::morph_of(Index mesh, const Primitive& part) {
  if (part.morphs.empty()) return nullptr;
  const Channels channels = timeline_.find_all(mesh, ChannelPath::weight, ChannelPath::weight);
  const auto weight_of = [&](Index morph, double seconds) {
    return timeline_.value_at(mesh, ChannelPath::weight, seconds, morph);
  };
  auto& targets = document_.add<std::vector<one_s::MorphTarget>>();
  targets.push_back({.positions = part.positions,
                     .weight = sampled_keys(channels, one_s::KeyKind::number, false, [&](double seconds) {
                       vec4 rest(1);
                       for (Index morph = 0; morph < part.morphs.size(); ++morph) rest -= weight_of(morph, seconds).x;
                       return rest;
                     })});
  for (Index morph = 0; morph < part.morphs.size(); ++morph) {
    one_s::MorphTarget& target = targets.emplace_back(one_s::MorphTarget{part.positions});
    for (std::size_t i = 0; i < target.positions.size(); ++i) target.positions[i] += part.morphs[morph].positions[i];
    target.weight = sampled_keys(channels, one_s::KeyKind::number, false,
                                 [&](double seconds) { return weight_of(morph, seconds); });
  }
  one_s::Controller& controller = controller_for(one_s::Class::MorphTontroller, channels);
  controller.morph_targets = &targets;
  return &controller;
}

}  // namespace paddock::kartrider
