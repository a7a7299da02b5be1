// Two motions are sampled at the same times. A format may round times to milliseconds, so beyond the rounding of a
// value, a sample may be off by as much as the value changes in that time. This also lets a jump lie on either side.
#include "paddock/compare/motion.h"

#include <algorithm>

#include "paddock/scene/transform.h"

namespace paddock {
namespace {

constexpr double kSlackSeconds = 1.5e-3;

double gap_between(ChannelPath path, vec4 a, vec4 b) {
  // A quaternion and its negative are one rotation.
  if (path == ChannelPath::rotation) return std::min(glm::distance(a, b), glm::distance(a, -b));
  if (path == ChannelPath::color) return glm::distance(a, b);
  if (path <= ChannelPath::scale) return glm::distance(vec3(a), vec3(b));
  const bool is_pair = path == ChannelPath::uv_offset || path == ChannelPath::uv_scale;
  return is_pair ? glm::distance(vec2(a), vec2(b)) : std::abs(a.x - b.x);
}

double tolerance_of(ChannelPath path, vec4 value) {
  // Two steps of a bright byte in linear light, and half a texel of a texture 512 wide.
  constexpr double kColorTolerance = 0.02, kTextureTolerance = 1e-3, kRounding = 1e-5;
  if (path == ChannelPath::color) return kColorTolerance;
  return (path >= ChannelPath::weight ? kTextureTolerance : kRounding) + kRounding * glm::length(value);
}

using NextUp = Index (Timeline::*)(Index) const;

/// The channels with paths from `first` to `last` of the nodes that `next_up` finds from `node` to the root.
void add_channels_above(const Timeline& timeline, Index node, NextUp next_up, ChannelPath first, ChannelPath last,
                        std::vector<const TimedChannel*>& channels) {
  for (node = (timeline.*next_up)(node); node != kNoIndex;
       node = (timeline.*next_up)(timeline.scene().nodes[node].parent))
    std::ranges::copy(timeline.find_all(node, first, last), std::back_inserter(channels));
}

bool is_seen_at(const Timeline& timeline, Index node, double seconds) {
  for (node = timeline.switch_of(node); node != kNoIndex;
       node = timeline.switch_of(timeline.scene().nodes[node].parent)) {
    if (timeline.value_at(node, ChannelPath::visibility, seconds).x == 0) return false;
  }
  return true;
}

/// From a node's frame to that of the lowest node that moves it, or to the world.
dmat4 to_mover(const Timeline& timeline, Index node) {
  dmat4 matrix(1);
  for (const Index mover = timeline.mover_of(node); node != mover; node = timeline.scene().nodes[node].parent)
    matrix = to_matrix(timeline.scene().nodes[node].transform) * matrix;
  return matrix;
}

}  // namespace

bool signals_alike(const Signal& a, const Signal& b) {
  std::vector<const TimedChannel*> channels{a.channel(), b.channel()};
  std::erase(channels, nullptr);
  return std::ranges::all_of(telling_times(channels), [&](double time) {
    const vec4 value = a.at(time);
    const double slack = std::max(gap_between(a.path, value, a.at(time - kSlackSeconds)),
                                  gap_between(a.path, value, a.at(time + kSlackSeconds)));
    return gap_between(a.path, value, b.at(time)) <= tolerance_of(a.path, value) + slack;
  });
}

bool visibility_alike(const Timeline& before, Index a, const Timeline& after, Index b) {
  std::vector<const TimedChannel*> channels;
  add_channels_above(before, a, &Timeline::switch_of, ChannelPath::visibility, ChannelPath::visibility, channels);
  add_channels_above(after, b, &Timeline::switch_of, ChannelPath::visibility, ChannelPath::visibility, channels);
  return std::ranges::all_of(telling_times(channels), [&](double time) {
    return std::ranges::any_of(std::array{0.0, -kSlackSeconds, kSlackSeconds}, [&](double shift) {
      return is_seen_at(before, a, time + shift) == is_seen_at(after, b, time);
    });
  });
}

void MotionComparer::sample(Index mover_before, Index mover_after) {
  if (movers_ == std::pair(mover_before, mover_after)) return;
  movers_ = {mover_before, mover_after};
  std::vector<const TimedChannel*> channels;
  add_channels_above(before_, mover_before, &Timeline::mover_of, ChannelPath::translation, ChannelPath::scale,
                     channels);
  add_channels_above(after_, mover_after, &Timeline::mover_of, ChannelPath::translation, ChannelPath::scale, channels);
  samples_.clear();
  for (const double time : telling_times(channels)) {
    samples_.push_back({before_.world_at(mover_before, time - kSlackSeconds), before_.world_at(mover_before, time),
                        before_.world_at(mover_before, time + kSlackSeconds), after_.world_at(mover_after, time)});
  }
}

bool MotionComparer::move_alike(Index a, const SceneObject& before, Index b, const SceneObject& after,
                                bool is_displaced) {
  if (before_.mover_of(a) == kNoIndex && after_.mover_of(b) == kNoIndex) return true;
  sample(before_.mover_of(a), after_.mover_of(b));

  // The points that are followed lie in the first one's frame.
  const bool has_frames = is_invertible(before.world) && is_invertible(after.world);
  const dmat4 to_second = has_frames && !is_displaced ? glm::inverse(after.world) * before.world : dmat4(1);
  const dmat4 put_back = has_frames && is_displaced ? before.world * glm::inverse(after.world) : dmat4(1);
  const dmat4 first = to_mover(before_, a), second = to_mover(after_, b) * to_second;
  const double lever =
      std::max(before.lever, after.lever) + glm::length(dmat3(before.world) * dvec3(before.bounds.size()));
  for (const vec3 corner : corners_of(before.bounds)) {
    const glm::dvec4 p = first * glm::dvec4(corner, 1), q = second * glm::dvec4(corner, 1);
    for (const Sample& at : samples_) {
      const glm::dvec4 place = at.before * p;
      const double gap = glm::distance(place, put_back * (at.after * q)) - rounding_at(place, lever);
      if (gap > 0 && gap > std::max(glm::distance(place, at.early * p), glm::distance(place, at.late * p)))
        return false;
    }
  }
  return true;
}

}  // namespace paddock
