#include "paddock/driving/racer.h"

#include "paddock/base/error.h"

namespace paddock::drive {

Racer::Racer(const Track& track, RaceSetup setup, int frame_ms)
    : track_(&track),
      setup_(std::move(setup)),
      vehicle_(make_vehicle(track, setup_)),
      frame_ms_(frame_ms > 0 ? frame_ms : vehicle_->frame_ms()),
      reached_in_lap_(pdk_count(track.scene(), PDK_GATES)) {}

void Racer::apply(const Event& event) {
  vehicle_->press(event.key, event.down);
  keys_ = (keys_ & ~bit_of(event.key)) | bit_of(event.key, event.down);
  events_.emplace_back(event).ms = elapsed_ms_;
}

void Racer::hold(Keys keys) {
  for_each_change(keys_, keys, [&](Key key, bool down) { apply({.key = key, .down = down}); });
}

void Racer::step(int end_ms) {
  const int ms = std::min(frame_ms_, end_ms - elapsed_ms_);
  vehicle_->step(ms);
  elapsed_ms_ += ms;
  const Status& now = status();
  if (!is_finite(now.pose.position) || !is_finite(now.pose.forward) || !is_finite(now.velocity)) {
    throw Error(
        fmt::format("the vehicle's motion grew without bound after {} ms: its parameters are too extreme for the model",
                    elapsed_ms_));
  }
  if ((now.events & PDK_ENDED_LAP) != 0) lap_times_.push_back(now.clock.last_lap / 1000.0);
  if ((now.events & PDK_PASSED_GATE) != 0 && reached_in_lap_[now.race.gate] < now.race.lap) {
    reached_in_lap_[now.race.gate] = now.race.lap;
    progressed_at_ = seconds();
  }
}

double Racer::lap_seconds() const {
  const pdk_clock& clock = status().clock;
  return (has_finished() ? clock.last_lap : std::max(clock.now - clock.lap_start, 0)) / 1000.0;
}

}  // namespace paddock::drive
