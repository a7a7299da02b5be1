#include "paddock/games/kartrider/one_s_animation.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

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

/// One of a controller's three channels.
struct MotionPart {
  const one_s::KeyList* keys = nullptr;
  Channel blank;
  one_s::TimeRange range;

  std::uint64_t duration() const { return range.last - range.first; }
};

/// One cycle. Nothing if a key is not finite.
std::optional<Channel> sample(const MotionPart& part, const one_s::Controller& controller) {
  const one_s::KeyList& list = *part.keys;
  Channel channel = part.blank;
  const double start = part.range.first;
  const double stop = part.range.last;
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

Channel repeated(const Channel& cycle, std::uint64_t count) {
  Channel channel = cycle;
  for (std::uint64_t turn = 1; turn < count; ++turn) {
    for (std::size_t i = 0; i < cycle.times.size(); ++i) {
      vec4 value = cycle.values[i];
      if (cycle.path == ChannelPath::rotation && glm::dot(value, channel.values.back()) < 0) value = -value;
      if (i == 0 && value == channel.values.back()) continue;
      // Where a cycle does not end as it began, it jumps back.
      const float earliest = std::nextafter(channel.times.back(), std::numeric_limits<float>::max());
      channel.times.push_back(std::max(earliest, cycle.times[i] + static_cast<float>(turn) * cycle.times.back()));
      channel.values.push_back(value);
    }
  }
  return channel;
}

/// Those that have keys. A range that is empty gives way to the controller's, and that to the keys' own.
std::vector<MotionPart> parts_of(const one_s::Controller& controller, MotionTarget target) {
  std::vector<MotionPart> parts;
  for (MotionPart part :
       {MotionPart{controller.position, {target.outer, ChannelPath::translation}, controller.ranges[0]},
        MotionPart{controller.rotation, {target.outer, ChannelPath::rotation}, controller.ranges[1]},
        MotionPart{controller.scale, {target.inner, ChannelPath::scale}, controller.ranges[2]}}) {
    std::vector<double> times;
    if (part.keys) add_key_times(*part.keys, times);
    if (times.empty()) continue;
    const auto [first, last] = std::ranges::minmax(times);
    if (part.range.last <= part.range.first) part.range = {controller.start, controller.stop};
    if (part.range.last <= part.range.first || first == last)
      part.range = {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(last)};
    parts.push_back(part);
  }
  return parts;
}

/// The time after which all parts are back at their start together; 0 if that takes too many cycles.
std::uint64_t common_period(std::span<const MotionPart> parts) {
  constexpr std::uint64_t kMostCycles = 32;
  std::uint64_t period = 1;
  std::uint64_t shortest = std::numeric_limits<std::uint32_t>::max();
  for (const MotionPart& part : parts) {
    if (part.duration() == 0) continue;
    shortest = std::min(shortest, part.duration());
    if (period / std::gcd(period, part.duration()) > kMostCycles) return 0;
    period = std::lcm(period, part.duration());
  }
  return period / shortest > kMostCycles ? 0 : period;
}

std::size_t key_count(const one_s::KeyList& list) {
  std::size_t count = list.keys.size();
  for (const one_s::KeyList& axis : list.axes) count += key_count(axis);
  return count;
}

}  // namespace

std::size_t add_motion(Scene& scene, const one_s::Controller& controller, MotionTarget target, std::string_view name) {
  const std::vector<MotionPart> parts = parts_of(controller, target);
  const bool loops = controller.cycle != one_s::kHold;
  const std::uint64_t period = loops ? common_period(parts) : 0;
  std::size_t keys = 0;
  float longest = 0;
  std::vector<Channel> channels;
  for (const MotionPart& part : parts) {
    keys += key_count(*part.keys);
    const std::optional<Channel> cycle = keys_rise(*part.keys) ? sample(part, controller) : std::nullopt;
    if (!cycle) {
      scene.warnings.add("dropped animation whose keys are out of order or not finite", name);
      continue;
    }
    if (part.keys->type == one_s::kShaped) scene.warnings.add(Omission::unknown_curve, name);
    channels.push_back(repeated(*cycle, part.duration() > 0 ? period / part.duration() : 1));
    longest = std::max(longest, channels.back().times.back());
    if (part.blank.path == ChannelPath::rotation && target.inner != target.outer) {
      // The keys replace the whole basis, so its other two parts must give way.
      channels.push_back({target.outer, ChannelPath::scale, true, {0}, {vec4(1, 1, 1, 0)}});
      channels.push_back({target.outer + 1, ChannelPath::rotation, true, {0}, {vec4(0, 0, 0, 1)}});
    }
  }
  if (!channels.empty() && controller.phase != 0) scene.warnings.add(Omission::animation_phase, name);

  for (Channel& channel : channels) {
    keys += channel.times.size();
    const bool loops_alone = loops && period == 0 && channel.times.back() > 0;
    animation_for(scene, loops_alone ? channel.times.back() : longest, loops).channels.push_back(std::move(channel));
  }
  return keys;
}

}  // namespace paddock::kartrider
