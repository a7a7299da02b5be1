#pragma once

#include "paddock/driving/run.h"

namespace paddock::drive {

/// The best lap that it has seen, to be raced against.
class Ghost {
 public:
  /// Call it after each of a racer's steps, for one race after another.
  void watch(const Racer& racer);
  void watch(Replay replay);

  std::optional<double> lap_seconds() const {
    return best_.empty() ? std::nullopt : std::optional(best_.back().seconds);
  }
  /// Where it was so far into its lap; nothing once that is over.
  std::optional<Pose> pose_at(double seconds) const;

 private:
  struct Moment {
    double seconds = 0;
    Pose pose;
  };

  std::vector<Moment> best_, current_;
};

}  // namespace paddock::drive
