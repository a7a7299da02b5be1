#pragma once

#include "paddock/driving/racer.h"

namespace paddock::drive {

/// All that is needed to drive a race again, bit for bit.
struct Run {
  std::string scene;  ///< The track's id, if it is known.
  RaceSetup setup;    ///< A half size of 0 stands for that of the pack's vehicle.
  bool has_vehicle = false;
  int frame_ms = 0;  ///< 0 for the handling's own.
  int duration_ms = 0;
  std::vector<Event> events;  ///< In the order of their times.
};

/// From its first frame to its latest.
Run run_of(const Racer& racer);

/// Drives a run.
class Replay {
 public:
  /// `vehicle`, which may be null, is the pack's. The track must outlive it.
  Replay(const Track& track, Run run, const pdk_scene* vehicle);

  const Racer& racer() const { return racer_; }
  bool is_over() const { return racer_.elapsed_ms() >= run_.duration_ms; }
  /// Does nothing once it is over.
  void step();

 private:
  Run run_;
  Racer racer_;
  std::size_t next_event_ = 0;
};

}  // namespace paddock::drive
