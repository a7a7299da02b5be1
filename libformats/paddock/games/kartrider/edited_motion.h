#pragma once

#include <functional>

#include "paddock/compare/timeline.h"
#include "paddock/formats/one_s/one_s.h"

namespace paddock::kartrider {

/// The game counts whole milliseconds, so the time of each new key becomes a whole number of them.
void round_new_times(Scene& scene, const Scene& original);

/// Turns a scene's channels into controllers: the opposite of the Animator. Each method gives null for what stands
/// still.
class ControllerWriter {
 public:
  ControllerWriter(const Timeline& timeline, one_s::Document& document) : timeline_(timeline), document_(document) {}

  const one_s::Controller* motion_of(Index node);
  const one_s::Controller* visibility_of(Index node);
  std::array<const one_s::Controller*, 5> texture_motion_of(Index material);
  const one_s::Controller* tint_motion_of(Index material);
  const one_s::Controller* opacity_motion_of(Index material);
  /// For the morphs of a part of `mesh` that is in the game's axes already.
  const one_s::Controller* morph_of(Index mesh, const Primitive& part);

 private:
  using Channels = std::vector<const TimedChannel*>;
  using Sampler = std::function<vec4(double seconds)>;

  one_s::Controller& controller_for(one_s::Class type, const Channels& channels);
  const one_s::KeyList* keys_of(const Channel& channel, one_s::KeyKind kind, const std::function<vec4(vec4)>& convert);
  /// For a value that is made of several channels. If it `is_bent`, straight lines between their keys would not do.
  const one_s::KeyList* sampled_keys(const Channels& channels, one_s::KeyKind kind, bool is_bent, const Sampler& at);
  const one_s::Controller* sampled(const Channels& channels, one_s::KeyKind kind, bool is_bent, const Sampler& at);

  const Timeline& timeline_;
  one_s::Document& document_;
};

}  // namespace paddock::kartrider
