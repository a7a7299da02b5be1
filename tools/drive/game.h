#pragma once

#include "drive/kart.h"

namespace paddock::drive {

/// A kart on a track, and the race that it is in. The same controls always give the same race.
class Game {
 public:
  /// With `laps` 0, the course's own.
  explicit Game(const Track& track, std::uint32_t laps = 0, vec2 kart_half_size = kDefaultHalfSize);

  void step(const Controls& controls);
  void respawn();

  const Track& track() const { return track_; }
  const Kart& kart() const { return kart_; }
  bool has_course() const { return race_.laps > 0; }
  const pdk_race& race() const { return race_; }
  /// In seconds, of the laps that are complete.
  const std::vector<double>& lap_times() const { return lap_times_; }
  double seconds() const { return seconds_of(steps_); }
  double lap_seconds() const { return race_.finished != 0 ? lap_times_.back() : seconds_of(steps_ - lap_start_); }
  int respawns() const { return respawns_; }
  /// It has reached no new gate for a minute.
  bool is_stuck() const { return seconds_of(steps_ - last_progress_) >= 60; }

 private:
  static double seconds_of(std::int64_t steps) { return static_cast<double>(steps) / std::round(1 / kStep); }
  void note_progress(std::uint32_t events);

  const Track& track_;
  vec2 half_size_;
  Kart kart_;
  pdk_race race_{};
  std::vector<double> lap_times_;
  std::vector<std::uint32_t> reached_in_lap_;  ///< For each gate, the last lap in which it was passed.
  std::int64_t steps_ = 0, lap_start_ = 0, last_progress_ = 0;
  int respawns_ = 0;
};

/// The point of a kart that passes through gates: the middle of its body.
inline pdk_vec3 race_point(vec3 position) { return to_pdk(position + kUp); }

}  // namespace paddock::drive
