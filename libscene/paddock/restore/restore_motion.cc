// An editor does not keep keys. It plays each animation, and saves what it finds at every frame. Such a channel is the
// original's if all its keys lie on the original's curve, and whatever it misses of that curve lies between two frames.
#include <algorithm>

#include "paddock/passes/pose.h"
#include "paddock/restore/restoring.h"
#include "paddock/scene/transform.h"

namespace paddock {
namespace {

constexpr double kLongestFrame = 1.0 / 20;
constexpr double kTimeRounding = 1.5e-3;

using Channels = std::vector<const TimedChannel*>;

/// Some properties of one thing, during the first cycle of their channels.
struct Motion {
  const Timeline& timeline;
  Index target = 0;
  ChannelPath first = ChannelPath::translation, last = first;
  Index morph = 0;

  Channels channels() const {
    Channels found = timeline.find_all(target, first, last);
    std::erase_if(found, [&](const TimedChannel* timed) { return timed->channel->morph != morph; });
    return found;
  }

  /// A transform as its matrix, so that it does not matter how a mirror is split. Any other value fills one column.
  /// Blender turns `by_parts`: it moves each part of a quaternion in a straight line.
  dmat4 at(double seconds, bool by_parts = false) const {
    const auto value_of = [&](ChannelPath path) {
      const TimedChannel* timed = timeline.find(target, path, morph);
      if (!timed) return still_value(timeline.scene(), target, path, morph);
      const auto time = static_cast<float>(seconds);
      return path == ChannelPath::rotation && by_parts ? turn_by_parts(*timed->channel, time)
                                                       : value_at(*timed->channel, time);
    };
    if (first > ChannelPath::scale) {
      const bool is_color = first == ChannelPath::color;
      const bool is_pair = first == ChannelPath::uv_offset || first == ChannelPath::uv_scale;
      return {value_of(first) * vec4(1, is_color || is_pair, is_color, is_color), vec4(0), vec4(0), vec4(0)};
    }
    Transform transform;
    for (const ChannelPath path : {ChannelPath::translation, ChannelPath::rotation, ChannelPath::scale}) {
      if (path >= first && path <= last) set_transform_part(transform, path, value_of(path));
    }
    return to_matrix(transform);
  }

  static vec4 turn_by_parts(const Channel& channel, float seconds) {
    const std::size_t after = std::ranges::upper_bound(channel.times, seconds) - channel.times.begin();
    if (channel.step || after == 0 || after == channel.times.size()) return value_at(channel, seconds);
    const vec4 from = channel.values[after - 1], to = channel.values[after];
    const float share = (seconds - channel.times[after - 1]) / (channel.times[after] - channel.times[after - 1]);
    return glm::normalize(glm::mix(from, glm::dot(from, to) < 0 ? -to : to, share));
  }
};

/// `slack` holds how far each column may be off beyond rounding.
bool matrices_alike(const dmat4& a, const dmat4& b, double lever, glm::dvec4 slack = glm::dvec4(0)) {
  constexpr double kBasisRounding = 1e-4;
  for (int column = 0; column < 4; ++column) {
    const double rounding = column == 3 ? rounding_at(a[3], lever) : kBasisRounding * (1 + glm::length(a[column]));
    if (glm::distance(a[column], b[column]) > rounding + slack[column]) return false;
  }
  return true;
}

bool lies_on(const Motion& curve, double seconds, const dmat4& value, double lever) {
  return std::ranges::any_of(std::array{false, true}, [&](bool by_parts) {
    const dmat4 now = curve.at(seconds, by_parts);
    const dmat4 early = curve.at(seconds - kTimeRounding, by_parts), late = curve.at(seconds + kTimeRounding, by_parts);
    glm::dvec4 slack;
    for (int c = 0; c < 4; ++c) slack[c] = std::max(glm::distance(now[c], early[c]), glm::distance(now[c], late[c]));
    return matrices_alike(now, value, lever, slack);
  });
}

bool varies(const TimedChannel* timed) {
  const std::vector<vec4>& values = timed->channel->values;
  return std::ranges::any_of(values, [&](vec4 value) { return glm::distance(value, values.front()) > 1e-4F; });
}

bool keep_time(const Channels& original, const Channels& edited) {
  for (const TimedChannel* was : original) {
    for (const TimedChannel* is : edited) {
      // An editor keeps an animation's name, but not whether it loops.
      const bool loops_alike =
          was->animation->loops == is->animation->loops || was->animation->name == is->animation->name;
      if (varies(was) && varies(is) && (!loops_alike || std::abs(was->length - is->length) > kLongestFrame))
        return false;
    }
  }
  return true;
}

std::vector<float> key_times(const Channels& channels) {
  std::vector<float> times;
  for (const TimedChannel* timed : channels)
    times.insert(times.end(), timed->channel->times.begin(), timed->channel->times.end());
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
  return times;
}

bool follows(const Motion& original, const Motion& edited, double lever) {
  if (!keep_time(original.channels(), edited.channels())) return false;
  const std::vector<float> frames = key_times(edited.channels());
  const auto is_on_the_curve = [&](double time) { return lies_on(original, time, edited.at(time), lever); };
  const auto is_between_frames = [&](double time) {
    const auto after = std::ranges::upper_bound(frames, time);
    if (frames.size() < 2 || after == frames.begin()) return false;
    return (after == frames.end() ? time : *after) - *(after - 1) <= kLongestFrame;
  };
  std::vector<double> times{0};
  for (const float key : key_times(original.channels())) times.insert(times.end(), {(times.back() + key) / 2, key});
  return std::ranges::all_of(frames, is_on_the_curve) &&
         std::ranges::all_of(times, [&](double time) { return is_between_frames(time) || is_on_the_curve(time); });
}

/// All that says how it moves.
std::vector<float> numbers_of(const Motion& motion) {
  std::vector<float> numbers;
  const auto add = [&](vec4 value) { numbers.insert(numbers.end(), &value.x, &value.x + 4); };
  for (const ChannelPath path : {ChannelPath::translation, ChannelPath::rotation, ChannelPath::scale}) {
    if (path < motion.first || path > motion.last) continue;
    const TimedChannel* timed = motion.timeline.find(motion.target, path);
    if (!timed) {
      add(still_value(motion.timeline.scene(), motion.target, path));
      continue;
    }
    add({timed->channel->times.size(), timed->length, timed->channel->step, timed->animation->loops});
    numbers.insert(numbers.end(), timed->channel->times.begin(), timed->channel->times.end());
    std::ranges::for_each(timed->channel->values, add);
  }
  return numbers;
}

/// Whether a motion follows that of a node of the original. The copies of an object ask that again and again.
using KnownMotions = std::map<std::tuple<Index, ChannelPath, ChannelPath, std::vector<float>>, bool>;

/// Gives the node the original's channels from `first` to `last`, if its own follow them.
bool restore_paths(Restoring& work, KnownMotions& known, Index source, Index node, ChannelPath first,
                   ChannelPath last) {
  const Motion original{work.original.timeline(), source, first, last},
      edited{work.edited.timeline(), node, first, last};
  const double lever = work.original[source].lever;
  if (original.channels().empty() && edited.channels().empty()) return false;
  const auto [judged, is_new] = known.try_emplace({source, first, last, numbers_of(edited)});
  if (is_new) judged->second = follows(original, edited, lever);
  if (!judged->second) return false;

  Transform still;
  std::vector<ChannelPath> paths{ChannelPath::translation, ChannelPath::rotation, ChannelPath::scale};
  std::erase_if(paths, [&](ChannelPath path) { return path < first || path > last; });
  for (const ChannelPath path : paths) {
    work.channels.replace(node, path, 0, original.timeline.find(source, path));
    set_transform_part(still, path, still_value(work.edited.scene(), node, path));
  }
  // The still that an editor saves is whichever frame it was showing.
  const auto is_shown = [&](double time) { return lies_on(original, time, to_matrix(still), lever); };
  const std::vector<float> frames = key_times(edited.channels());
  if (is_shown(0) || std::ranges::any_of(frames, is_shown)) {
    for (const ChannelPath path : paths)
      set_transform_part(work.scene.nodes[node].transform, path, still_value(work.original.scene(), source, path));
  }
  return true;
}

}  // namespace

void ChannelEdits::replace(Index target, ChannelPath path, Index morph, const TimedChannel* original) {
  std::optional<Animation>& animation = replacements_[{target, path, morph}] = std::nullopt;
  if (!original) return;
  animation = Animation{original->animation->name, original->animation->loops, {*original->channel}};
  Channel& channel = animation->channels.front();
  channel.target = target;
  channel.morph = morph;
  hold_until(channel, original->length);
}

Channel* ChannelEdits::find(Index target, ChannelPath path) {
  const auto found = replacements_.find({target, path, 0});
  return found == replacements_.end() || !found->second ? nullptr : &found->second->channels.front();
}

void ChannelEdits::apply(Scene& scene) {
  for (Animation& animation : scene.animations) {
    if (animation.is_clip) continue;
    // The channel that goes may be the one that gave the animation its length.
    const float length = length_of(animation);
    std::erase_if(animation.channels, [&](const Channel& channel) {
      return replacements_.contains({channel.target, channel.path, channel.morph});
    });
    for (Channel& channel : animation.channels) hold_until(channel, length);
  }
  std::erase_if(scene.animations, [](const Animation& animation) { return animation.channels.empty(); });
  for (auto& [key, animation] : replacements_) {
    if (animation) scene.animations.push_back(std::move(*animation));
  }
  replacements_.clear();
}

std::vector<double> editor_frames(std::span<const TimedChannel* const> channels) {
  // The frames of all the usual rates lie on this grid.
  constexpr double kStep = 1.0 / 600, kLongest = 600;
  double length = 0;
  for (const TimedChannel* timed : channels) length = std::clamp<double>(timed->length, length, kLongest);
  std::vector<double> times;
  for (int step = 0; step * kStep <= length + kLongestFrame; ++step) times.push_back(step * kStep);
  return times;
}

bool is_resampled(const Restoring& work, Index original_target, Index edited_target, ChannelPath path, Index morph) {
  return follows({work.original.timeline(), original_target, path, path, morph},
                 {work.edited.timeline(), edited_target, path, path, morph}, 0);
}

void restore_node_motion(Restoring& work) {
  KnownMotions known;
  for (Index node = 0; node < work.edited.size(); ++node) {
    const Index source = work.lineage.node_sources[node];
    if (source == kNoIndex) continue;
    if (work.gaps.lacks_switches) {
      work.scene.nodes[node].dormant = work.original.node(source).dormant;
      if (const TimedChannel* timed = work.original.timeline().find(source, ChannelPath::visibility))
        work.channels.replace(node, ChannelPath::visibility, 0, timed);
    }
    if (!work.is_resaved || restore_paths(work, known, source, node, ChannelPath::translation, ChannelPath::scale))
      continue;
    for (const ChannelPath path : {ChannelPath::translation, ChannelPath::rotation, ChannelPath::scale})
      restore_paths(work, known, source, node, path, path);
  }
}

}  // namespace paddock
