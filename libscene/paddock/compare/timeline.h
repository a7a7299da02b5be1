#pragma once

#include <map>
#include <span>

#include "paddock/scene/scene.h"

namespace paddock {

/// A channel on the clock of its animation, which lasts as long as the longest of its channels.
struct TimedChannel {
  const Channel* channel = nullptr;
  const Animation* animation = nullptr;
  float length = 0;

  vec4 at(double seconds) const;
};

/// All that plays in a scene at once, by what it moves.
class Timeline {
 public:
  /// Without a `clip`, only the animations that always play.
  explicit Timeline(const Scene& scene, const Animation* clip = nullptr);

  /// Null if nothing moves that.
  const TimedChannel* find(Index target, ChannelPath path, Index morph = 0) const;
  /// Those that there are of the paths from `first` to `last`.
  std::vector<const TimedChannel*> find_all(Index target, ChannelPath first, ChannelPath last) const;
  std::vector<const TimedChannel*> transform_channels(Index node) const {
    return find_all(node, ChannelPath::translation, ChannelPath::scale);
  }
  /// The still's value if nothing moves it.
  vec4 value_at(Index target, ChannelPath path, double seconds, Index morph = 0) const;
  Transform transform_at(Index node, double seconds) const;
  UvTransform uv_transform_at(Index material, double seconds) const;
  dmat4 world_at(Index node, double seconds) const;

  /// The lowest node that moves, from this one up; kNoIndex if none does.
  Index mover_of(Index node) const { return node == kNoIndex ? kNoIndex : movers_[node]; }
  /// The same for the nodes that are dormant, or are hidden at times.
  Index switch_of(Index node) const { return node == kNoIndex ? kNoIndex : switches_[node]; }

  const Scene& scene() const { return scene_; }

 private:
  const Scene& scene_;
  std::map<std::tuple<Index, ChannelPath, Index>, TimedChannel> channels_;
  std::vector<Index> movers_, switches_;
};

float length_of(const Animation& animation);
vec4 still_value(const Scene& scene, Index target, ChannelPath path, Index morph = 0);
void set_transform_part(Transform& transform, ChannelPath path, vec4 value);

/// The times at which such channels can be told from others: at and between their keys, and in a second cycle, where
/// lengths and looping show.
std::vector<double> telling_times(std::span<const TimedChannel* const> channels);

}  // namespace paddock
