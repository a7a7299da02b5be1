#include "paddock/games/kartrider/one_s_animation.h"

#include <fmt/core.h>

#include <algorithm>

#include "paddock/scene/transform.h"

namespace paddock::kartrider {
namespace {

quat as_quat(vec4 v) {
  const quat q(v.w, v.x, v.y, v.z);
  return glm::length(q) > 0 ? glm::normalize(q) : quat(1, 0, 0, 0);
}

vec4 value_at(const one_s::KeyList& list, double time) {
  if (!list.axes.empty()) {
    const vec3 v(value_at(list.axes[0], time).x, value_at(list.axes[1], time).x, value_at(list.axes[2], time).x);
    if (list.kind == one_s::KeyKind::vector) return {v, 0};
    return as_vec4(glm::angleAxis(v.z, vec3(0, 0, 1)) * glm::angleAxis(v.y, vec3(0, 1, 0)) *
                   glm::angleAxis(v.x, vec3(1, 0, 0)));
  }
  if (list.keys.empty()) return vec4(0);
  const auto after = std::ranges::upper_bound(list.keys, time, {},
                                              [](const one_s::Key& key) { return static_cast<double>(key.time); });
  if (after == list.keys.begin()) return after->value;
  const one_s::Key& from = *std::prev(after);
  if (after == list.keys.end() || list.type == one_s::kStep) return from.value;
  const auto s = static_cast<float>((time - from.time) / (after->time - from.time));
  if (list.kind == one_s::KeyKind::rotation) return as_vec4(glm::slerp(as_quat(from.value), as_quat(after->value), s));
  if (list.type != one_s::kCubic) return glm::mix(from.value, after->value, s);
  const vec3 d = after->value - from.value;
  const vec3 a = from.slope_out;
  const vec3 b = after->slope_in;
  return {vec3(from.value) + s * (a + s * (3.0F * d - 2.0F * a - b + s * (a + b - 2.0F * d))), 0};
}

void add_key_times(const one_s::KeyList& list, std::vector<double>& times) {
  for (const one_s::Key& key : list.keys) times.push_back(key.time);
  for (const one_s::KeyList& axis : list.axes) add_key_times(axis, times);
}

bool keys_rise(const one_s::KeyList& list) {
  return std::ranges::is_sorted(list.keys, {}, &one_s::Key::time) && std::ranges::all_of(list.axes, keys_rise);
}

/// The keys' own times between `start` and `stop`, and more between them where straight lines would not do.
std::vector<double> sample_times(const one_s::KeyList& list, double start, double stop) {
  constexpr double kStepMilliseconds = 1000.0 / 30;
  constexpr double kMostSteps = 2000;
  std::vector<double> times{start, stop};
  add_key_times(list, times);
  if (!list.axes.empty() || (list.type == one_s::kCubic && list.kind == one_s::KeyKind::vector)) {
    const int steps = static_cast<int>(std::clamp((stop - start) / kStepMilliseconds, 16.0, kMostSteps));
    for (int i = 1; i < steps; ++i) times.push_back(start + (stop - start) * i / steps);
  }
  std::erase_if(times, [&](double time) { return time < start || time > stop; });
  std::ranges::sort(times);
  return times;
}

vec4 to_scene_axes(vec4 value, ChannelPath path) {
  if (path == ChannelPath::rotation) return as_vec4(from_z_up(as_quat(value)));
  return {path == ChannelPath::scale ? scale_from_z_up(value) : from_z_up(vec3(value)), 0};
}

/// Nothing if a key is not finite.
std::optional<Channel> sample(const one_s::KeyList& list, const one_s::Controller& controller, Channel channel,
                              double start, double stop) {
  const double speed = controller.speed > 1e-6F && is_finite(controller.speed) ? controller.speed : 1;
  const auto add = [&](double elapsed, double time) {
    const auto seconds = static_cast<float>(elapsed / speed / 1000);
    if (!channel.times.empty() && seconds <= channel.times.back()) return;
    vec4 value = to_scene_axes(value_at(list, time), channel.path);
    if (channel.path == ChannelPath::rotation && !channel.values.empty() && glm::dot(value, channel.values.back()) < 0)
      value = -value;
    channel.times.push_back(seconds);
    channel.values.push_back(value);
  };
  channel.step = list.type == one_s::kStep;
  const std::vector<double> times = sample_times(list, start, stop);
  for (const double time : times) add(time - start, time);
  if (controller.cycle == one_s::kBackAndForth) {
    // Going backwards over a step key, the value before it takes over.
    for (std::size_t i = times.size(); i-- > 0;)
      add(2 * stop - start - times[i], channel.step ? times[i] - 0.5 : times[i]);
  }
  const auto is_usable = [&](vec4 v) {
    return is_finite(v) && (channel.path != ChannelPath::rotation || glm::length(v) > 0.5F);
  };
  return std::ranges::all_of(channel.values, is_usable) && is_finite(channel.times.back()) ? std::optional(channel)
                                                                                           : std::nullopt;
}

Animation& animation_for(Scene& scene, float seconds, bool loops) {
  const std::string name = fmt::format("{} {:g} s", loops ? "every" : "once in", seconds);
  const auto known = std::ranges::find(scene.animations, name, &Animation::name);
  return known != scene.animations.end() ? *known : scene.animations.emplace_back(Animation{name, loops});
}

}  // namespace

std::size_t add_motion(Scene& scene, const one_s::Controller& controller, MotionTarget target, std::string_view name) {
  const std::array<std::pair<const one_s::KeyList*, Channel>, 3> parts{
      {{controller.position, {target.outer, ChannelPath::translation}},
       {controller.rotation, {target.outer, ChannelPath::rotation}},
       {controller.scale, {target.inner, ChannelPath::scale}}}};
  std::vector<double> key_times;
  for (const auto& [list, blank] : parts) {
    if (list) add_key_times(*list, key_times);
  }
  if (key_times.empty()) return 0;
  const bool has_range = controller.stop > controller.start;
  const double start = has_range ? controller.start : *std::ranges::min_element(key_times);
  const double stop = has_range ? controller.stop : *std::ranges::max_element(key_times);

  std::vector<Channel> channels;
  for (const auto& [list, blank] : parts) {
    if (!list || (list->keys.empty() && list->axes.empty())) continue;
    std::optional<Channel> channel = keys_rise(*list) ? sample(*list, controller, blank, start, stop) : std::nullopt;
    if (!channel) {
      scene.warnings.add("dropped animation whose keys are out of order or not finite", name);
      continue;
    }
    if (list->type == one_s::kShaped) scene.warnings.add(Omission::unknown_curve, name);
    channels.push_back(std::move(*channel));
    if (blank.path == ChannelPath::rotation && target.inner != target.outer) {
      // The keys replace the whole basis, so its other two parts must give way.
      channels.push_back({target.outer, ChannelPath::scale, true, {0}, {vec4(1, 1, 1, 0)}});
      channels.push_back({target.outer + 1, ChannelPath::rotation, true, {0}, {vec4(0, 0, 0, 1)}});
    }
  }
  if (channels.empty()) return key_times.size();
  if (controller.phase != 0) scene.warnings.add(Omission::animation_phase, name);

  std::size_t keys = key_times.size();
  Animation& animation = animation_for(scene, channels.front().times.back(), controller.cycle != one_s::kHold);
  for (Channel& channel : channels) {
    keys += channel.times.size();
    animation.channels.push_back(std::move(channel));
  }
  return keys;
}

}  // namespace paddock::kartrider
