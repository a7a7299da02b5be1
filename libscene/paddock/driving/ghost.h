#pragma once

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

  std::optional<double> lap_seconds() const {
    return best_.empty() ? std::nullopt : std::optional(best_.back().seconds);
  }
  /// Where it was so far into its lap; nothing once that is over.
  std::optional<Pose> pose_at(double seconds) const;

 private:
  void end_lap();

  std::vector<TimedPose> best_, current_, longest_part_;
};

}  // namespace paddock::drive
