#pragma once

#include "paddock/compare/objects.h"

namespace paddock {

/// A property of a node, a mesh or a material over time.
struct Signal {
  const Timeline& timeline;
  Index target = 0;
  ChannelPath path = ChannelPath::translation;
  Index morph = 0;

  const TimedChannel* channel() const { return timeline.find(target, path, morph); }
  vec4 at(double seconds) const { return timeline.value_at(target, path, seconds, morph); }
};

/// Whether they have the same value at all times, wherever their keys lie.
bool signals_alike(const Signal& a, const Signal& b);

/// Whether the two nodes are seen at the same times, as their ancestors allow.
bool visibility_alike(const Timeline& before, Index a, const Timeline& after, Index b);

/// Compares where objects go in the world, so it does not matter which of their ancestors moves them.
class MotionComparer {
 public:
  MotionComparer(const Timeline& before, const Timeline& after) : before_(before), after_(after) {}

  /// If one of them `is_displaced`, each is judged from where its still stands.
  bool move_alike(Index a, const SceneObject& before, Index b, const SceneObject& after, bool is_displaced);

 private:
  /// The first mover's matrix is also known just before and just after.
  struct Sample {
    dmat4 early, before, late, after;
  };

  void sample(Index mover_before, Index mover_after);

  const Timeline& before_;
  const Timeline& after_;
  /// Of the last two movers, which the next objects most likely hang from too.
  std::pair<Index, Index> movers_{kNoIndex, kNoIndex};
  std::vector<Sample> samples_;
};

}  // namespace paddock
