#pragma once

#include "paddock/driving/race.h"
#include "play/mixer.h"

namespace paddock::drive {

/// What the player hears of a race. It only reads the race.
class RaceSound {
 public:
  /// The mixer and the race must outlive it.
  RaceSound(const play::Mixer& mixer, const pdk::Pack& pack, const Race& race, const GameFacts& vehicle = {});

  /// Call it after each step.
  void watch();
  /// Until the next watch().
  void pause();
  bool is_silent() const { return !motor_ && car_loops_.empty() && !music_ && !tyres_ && !crash_; }

 private:
  void play_engine(const Presentation& shown);

  const Race& race_;
  play::Voice motor_, tyres_, crash_, landing_, boost_, wrong_way_, new_lap_, last_lap_, respawn_, music_;
  std::vector<play::Voice> counts_;     ///< The signal, and then from 1 to 3.
  std::vector<play::Voice> car_loops_;  ///< Mechanix's engine, from slow to fast.
  std::size_t car_loop_ = 0;
  int clock_before_;
  std::uint32_t respawns_before_ = 0;
};

}  // namespace paddock::drive
