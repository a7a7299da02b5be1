#pragma once

#include <random>

#include "paddock/ragdoll/fall.h"
#include "play/mixer.h"

namespace paddock::dismount {

/// The game's blows and its music (section 7).
class FallSound {
 public:
  /// The mixer and the figure must outlive it.
  FallSound(const play::Mixer& mixer, const pdk::Pack& pack, const Figure& figure);

  /// Call it for each tick of a fall, from 0.
  void hear(const Moment& moment, std::size_t tick);
  /// During a fall, whether or not a tick has passed.
  void go_on() { music_.loop(0.24F); }
  /// Between falls.
  void rest() { music_.loop(0.6F); }

 private:
  struct Sample {
    play::Voice voice;
    float volume = 1;
  };

  const Figure& figure_;
  play::Voice music_;
  std::array<std::vector<Sample>, 3> samples_;  ///< For each SoundClass.
  std::array<std::size_t, 3> silent_from_ms_{};
  std::minstd_rand random_;
};

}  // namespace paddock::dismount
