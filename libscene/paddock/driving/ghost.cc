// A ghost is the poses of the best lap so far, by the seconds since that lap began. It is not simulated.
#include "paddock/driving/ghost.h"

#include <algorithm>
#include <utility>

namespace paddock::drive {

namespace {

Pose pose_between(const Pose& from, const Pose& to, float share) {
  return {glm::mix(from.position, to.position, share),
          normalize_or(glm::mix(from.forward, to.forward, share), to.forward),
          normalize_or(glm::mix(from.up, to.up, share), to.up)};
}

}  // namespace

void Ghost::watch(const Track& track, std::span<const TimedPose> recording) {
  // Samples are far apart, so the way between two is followed in steps, which times a lap more finely.
  constexpr int kSteps = 10;
  constexpr std::uint32_t kEndlessLaps = 1000;
  pdk_race race{};
  // A course with a finish of its own is driven once.
  const pdk_course* course = pdk_get_course(track.scene());
  if (recording.empty() || !course || pdk_race_begin(track.scene(), course->finish == 0 ? kEndlessLaps : 1, &race) == 0)
    return;
  current_.clear();
  double lap_start = recording.front().seconds;
  for (std::size_t i = 1; i < recording.size(); ++i) {
    const TimedPose &from = recording[i - 1], &to = recording[i];
    vec3 before = from.pose.position * track.metre();
    for (int step = 1; step <= kSteps; ++step) {
      const float share = static_cast<float>(step) / kSteps;
      const double seconds = std::lerp(from.seconds, to.seconds, double{share});
      Pose pose = pose_between(from.pose, to.pose, share);
      pose.position *= track.metre();
      std::uint32_t events =
          pdk_race_move(track.scene(), &race, to_pdk(std::exchange(before, pose.position)), to_pdk(pose.position));
      if (const std::uint32_t target = pdk_warp_target(track.scene(), &race); target != PDK_NONE)
        events |= pdk_race_set_gate(track.scene(), &race, target);
      if (current_.empty() || seconds - lap_start > current_.back().seconds)
        current_.push_back({seconds - lap_start, pose});
      if ((events & (PDK_BEGAN_LAP | PDK_FINISHED)) == 0) continue;
      if (race.lap > 1 || race.finished != 0) watch(current_);
      current_ = {{0, pose}};
      lap_start = seconds;
    }
  }
  if (current_.size() > longest_part_.size()) longest_part_ = current_;
  current_.clear();
}

void Ghost::watch(const Racer& racer) {
  const Status& status = racer.status();
  if ((status.events & PDK_ENDED_LAP) != 0) {
    current_.push_back({racer.lap_times().back(), status.pose});
    watch(current_);
  }
  if (!racer.has_course() || racer.has_finished()) return;
  // The lap's clock has gone back, so another lap has begun.
  if (!current_.empty() && racer.lap_seconds() <= current_.back().seconds) current_.clear();
  current_.push_back({racer.lap_seconds(), status.pose});
}

void Ghost::watch(std::span<const TimedPose> lap) {
  if (!lap.empty() && (best_.empty() || lap.back().seconds < best_.back().seconds))
    best_.assign(lap.begin(), lap.end());
}

void Ghost::watch(Replay replay) {
  while (!replay.is_over() && !replay.racer().has_finished()) {
    replay.step();
    watch(replay.racer());
  }
}

std::optional<Pose> Ghost::pose_at(double seconds) const {
  const std::vector<TimedPose>& lap = best_.empty() ? longest_part_ : best_;
  const auto after = std::ranges::upper_bound(lap, seconds, {}, &TimedPose::seconds);
  if (after == lap.begin() || after == lap.end()) return std::nullopt;
  const TimedPose& before = *(after - 1);
  return pose_between(before.pose, after->pose,
                      static_cast<float>((seconds - before.seconds) / (after->seconds - before.seconds)));
}

}  // namespace paddock::drive
