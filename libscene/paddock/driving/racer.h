#pragma once

#include <variant>
#include "paddock/driving/vehicle.h"

namespace paddock::drive {

struct KeyChange {
  Key key = Key::throttle;
  bool down = false;
};
/// From another vehicle.
struct Push {
  vec3 velocity{0};
};
struct ParameterChange {
  std::string name;
  float value = 0;
};

/// Something that acts on a vehicle before the frame that starts at `ms`.
struct Event {
  using Action = std::variant<KeyChange, Push, ParameterChange>;
  int ms = 0;
  Action action;
};

/// A vehicle on a track, and the record of its race.
class Racer {
 public:
  /// The track must outlive it. With `frame_ms` 0, frames have the vehicle's own length.
  Racer(const Track& track, RaceSetup setup, int frame_ms = 0);

  void apply(const Event::Action& action);
  /// Presses and releases keys so that these are down.
  void hold(Keys keys);
  /// One frame, or what is left of it before `end_ms`. Throws Error if the motion is no longer finite.
  void step(int end_ms = INT32_MAX);

  const Track& track() const { return *track_; }
  const RaceSetup& setup() const { return setup_; }
  const Vehicle& vehicle() const { return *vehicle_; }
  const Status& status() const { return vehicle_->status(); }
  const Presentation& presentation() const { return presentation_; }
  /// As they are now.
  const Parameters& parameters() const { return parameters_; }
  Keys keys() const { return keys_; }
  const std::vector<Event>& events() const { return events_; }
  /// Of the next frame.
  int frame_ms() const { return frame_ms_ > 0 ? frame_ms_ : vehicle_->frame_ms(); }
  /// 0 if its frames differ in length.
  int even_frame_ms() const { return frame_ms_; }
  /// Since the first frame, and so with the countdown.
  int elapsed_ms() const { return elapsed_ms_; }
  /// Since the start signal.
  double seconds() const { return status().clock.now / 1000.0; }

  bool has_course() const { return status().race.laps > 0; }
  bool has_finished() const { return status().race.finished != 0; }
  /// In seconds, of the laps that are complete.
  const std::vector<double>& lap_times() const { return lap_times_; }
  double lap_seconds() const;
  /// From the start signal, and no further than the finish.
  double race_seconds() const {
    return std::max(has_finished() ? status().clock.lap_start : status().clock.now, 0) / 1000.0;
  }
  /// Since it last reached a new gate.
  double seconds_without_progress() const { return seconds() - progressed_at_; }
  /// The gate to go back to, if it has driven past that or is far from its stretch of the course.
  std::optional<std::uint32_t> missed_gate() const;
  bool is_stuck() const { return seconds_without_progress() >= 60; }

 private:
  const Track* track_;
  RaceSetup setup_;
  std::unique_ptr<Vehicle> vehicle_;
  Parameters parameters_;
  Presentation presentation_;
  int frame_ms_, elapsed_ms_ = 0;
  Keys keys_ = 0;
  std::vector<Event> events_;
  std::vector<double> lap_times_;
  std::vector<std::uint32_t> reached_in_lap_;  ///< For each gate, the last lap in which it was passed.
  double progressed_at_ = 0;
};

}  // namespace paddock::drive
