// A ghost is the poses of the best lap so far, by the seconds since that lap began. It is not simulated.
#include "paddock/driving/ghost.h"

#include <algorithm>

namespace paddock::drive {

void Ghost::watch(const Racer& racer) {
  const Status& status = racer.status();
  if ((status.events & PDK_ENDED_LAP) != 0) {
    current_.push_back({racer.lap_times().back(), status.pose});
    if (best_.empty() || current_.back().seconds < best_.back().seconds) best_ = current_;
  }
  if (!racer.has_course() || racer.has_finished()) return;
  // The lap's clock has gone back, so another lap has begun.
  if (!current_.empty() && racer.lap_seconds() <= current_.back().seconds) current_.clear();
  current_.push_back({racer.lap_seconds(), status.pose});
}

void Ghost::watch(Replay replay) {
  while (!replay.is_over() && !replay.racer().has_finished()) {
    replay.step();
    watch(replay.racer());
  }
}

std::optional<Pose> Ghost::pose_at(double seconds) const {
  const auto after = std::ranges::upper_bound(best_, seconds, {}, &Moment::seconds);
  if (after == best_.begin() || after == best_.end()) return std::nullopt;
  const Moment& before = *(after - 1);
  Pose pose = before.pose;
  pose.position = glm::mix(pose.position, after->pose.position,
                           static_cast<float>((seconds - before.seconds) / (after->seconds - before.seconds)));
  return pose;
}

}  // namespace paddock::drive
