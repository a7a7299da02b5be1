#pragma once

#include "drive/hud.h"
#include "drive/race_sound.h"
#include "drive/race_view.h"

namespace paddock::drive {

/// A race, and all that watches it.
class LiveRace {
 public:
  /// What a race is for. Each may be null, and must outlive it.
  struct Audience {
    play::Display* display = nullptr;
    play::Mixer* mixer = nullptr;
    OutputFile* trace = nullptr;
    BestLaps* best_laps = nullptr;
  };

  /// With a `run`, it is that run's replay. Throws if the track cannot be driven.
  LiveRace(play::GameData& data, Lineup lineup, const std::optional<Run>& run, Audience audience);
  LiveRace(const LiveRace&) = delete;
  LiveRace& operator=(const LiveRace&) = delete;

  Race& race() { return race_; }
  void step(Keys keys);
  void pause_sound();
  void end_sound() { sound_.reset(); }
  bool is_silent() const { return !sound_ || sound_->is_silent(); }

  /// These need a display. This one adds to its current frame, and returns what draws the world.
  play::Display::Paint show(const Toggles& toggles, float ahead = 0);
  const Hud& hud() const { return hud_.value(); }
  const BestLaps& best_laps() const { return *audience_.best_laps; }
  bool is_bare() const { return view_.value().is_bare(); }

 private:
  Lineup lineup_;
  Audience audience_;
  std::optional<play::LoadedScene> vehicle_;
  GameFacts vehicle_facts_;
  play::LoadedScene loaded_;
  std::optional<play::LoadedScene> test_sounds_;
  Track track_;
  Race race_;
  BestLaps own_best_laps_;
  std::optional<RaceView> view_;
  std::optional<Hud> hud_;
  std::optional<RaceSound> sound_;
};

}  // namespace paddock::drive
