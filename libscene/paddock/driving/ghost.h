#pragma once

#include <utility>

#include "paddock/driving/run.h"
#include "paddock/scene/scene.h"

namespace paddock::drive {

/// The best lap that it has seen, to be raced against.
class Ghost {
 public:
  /// Call it after each of a racer's steps, for one race after another.
  void watch(const Racer& racer);
  void watch(Replay replay);
  /// A recording of poses in metres, whose laps are told by the track's gates. Until a whole lap has been seen, the
  /// longest part of one will do for pose_at().
  void watch(const Track& track, std::span<const TimedPose> recording);

  /// A whole lap, whose times rise to the lap's own.
  void watch(std::span<const TimedPose> lap);

  /// It then has none, and the next that it sees is its best.
  std::vector<TimedPose> take_best_lap() { return std::exchange(best_, {}); }
  std::optional<double> lap_seconds() const {
    return best_.empty() ? std::nullopt : std::optional(best_.back().seconds);
  }
  /// Where it was so far into its lap; nothing once that is over.
  std::optional<Pose> pose_at(double seconds) const;

 private:
  std::vector<TimedPose> best_, current_, longest_part_;
};

}  // namespace paddock::drive
