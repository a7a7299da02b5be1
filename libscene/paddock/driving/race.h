#pragma once

#include "paddock/driving/autopilot.h"
#include "paddock/driving/run.h"

namespace paddock::drive {

constexpr int kMostOpponents = 7;

/// A player and the opponents, which have the same vehicle and start ahead; or a replay, by itself.
class Race {
 public:
  /// The track must outlive it.
  Race(const Track& track, RaceSetup setup, int opponents);
  Race(const Track& track, Run run, const pdk_scene* vehicle);

  /// Whether the autopilot drives the player too.
  bool autopilot = false;

  /// One frame. A replay ignores the keys.
  void step(Keys keys);
  /// Of the player's vehicle, unless this is a replay.
  void set_parameter(const std::string& name, float value);

  /// The player is the first.
  std::size_t size() const { return replay_ ? 1 : racers_.size(); }
  const Racer& operator[](std::size_t index) const { return replay_ ? replay_->racer() : racers_[index]; }
  const Racer& player() const { return (*this)[0]; }
  /// From 1.
  std::uint32_t place_of(std::size_t index) const { return places_[index]; }
  /// The speed with which the player met another vehicle in the last frame.
  float bump() const { return bump_; }

  bool is_replay() const { return replay_.has_value(); }
  /// A replay has run out; or the player is stuck; or has finished, as has every opponent that is not stuck.
  bool is_over() const;

 private:
  void part_vehicles();
  void rank();

  std::optional<Replay> replay_;
  std::vector<Racer> racers_;
  std::vector<Autopilot> pilots_;
  std::vector<std::uint32_t> places_;
  float bump_ = 0;
};

}  // namespace paddock::drive
