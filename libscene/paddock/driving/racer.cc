// Everything that changes a vehicle goes through apply(), which records it with its time. That list is the run, and
// applying it again gives the same race.
#include "paddock/driving/racer.h"

#include <cassert>
#include "paddock/base/error.h"

namespace paddock::drive {

Racer::Racer(const Track& track, RaceSetup setup, int frame_ms)
    : track_(&track),
      setup_(std::move(setup)),
      vehicle_(make_vehicle(track, setup_)),
      parameters_(setup_.vehicle.parameters),
      frame_ms_(frame_ms > 0 || !vehicle_->has_even_frames() ? frame_ms : vehicle_->frame_ms()),
      reached_in_lap_(pdk_count(track.scene(), PDK_GATES)) {
  vehicle_->watch(presentation_, 0);
}

void Racer::apply(const Event::Action& action) {
  if (const auto* change = std::get_if<KeyChange>(&action)) {
    vehicle_->press(change->key, change->down);
    keys_ = (keys_ & ~bit_of(change->key)) | bit_of(change->key, change->down);
  }
  if (const auto* push = std::get_if<Push>(&action)) vehicle_->push(push->velocity);
  if (const auto* change = std::get_if<ParameterChange>(&action)) {
    vehicle_->set_parameter(change->name, change->value);
    for (auto& [name, value] : parameters_) value = name == change->name ? change->value : value;
  }
  events_.push_back({elapsed_ms_, action});
}

void Racer::hold(Keys keys) {
  for_each_change(keys_, keys, [&](Key key, bool down) { apply(KeyChange{key, down}); });
}

void Racer::step(int end_ms) {
  assert(end_ms > elapsed_ms_);
  const int ms = std::min(frame_ms(), end_ms - elapsed_ms_);
  vehicle_->step(ms);
  elapsed_ms_ += ms;
  const Status& now = status();
  if (!is_finite(now.pose.position) || !is_finite(now.pose.forward) || !is_finite(now.velocity)) {
    throw Error(
        fmt::format("the vehicle's motion grew without bound after {} ms: its parameters are too extreme for the model",
                    elapsed_ms_));
  }
  const float seconds_passed = static_cast<float>(ms) / 1000;
  // Keys steer all at once, but the wheels that are shown take about a fourteenth of a second to follow.
  constexpr float kShownSteeringRate = 14;
  presentation_.steering +=
      (now.steering - presentation_.steering) * std::min(kShownSteeringRate * seconds_passed, 1.0F);
  presentation_.rolled += now.speed() * seconds_passed;
  presentation_.skid.reset();
  vehicle_->watch(presentation_, ms);
  if ((now.events & PDK_ENDED_LAP) != 0) lap_times_.push_back(now.clock.last_lap / 1000.0);
  if ((now.events & PDK_PASSED_GATE) != 0 && reached_in_lap_[now.race.gate] < now.race.lap) {
    reached_in_lap_[now.race.gate] = now.race.lap;
    progressed_at_ = seconds();
  }
}

std::optional<std::uint32_t> Racer::missed_gate() const {
  constexpr float kMetresOffTheLine = 60, kMetresPastTheGate = 12, kSecondsOfGrace = 3;
  const Status& now = status();
  const pdk_scene* scene = track_->scene();
  const pdk_gate* last = pdk_gate_at(scene, now.race.gate);
  if (!now.has_control || now.race.lap == 0 || !last || last->next.count == 0) return std::nullopt;

  const vec3 position = now.pose.position;
  const auto distance_to = [&](std::uint32_t pose) {
    return glm::distance(position, from_pdk(pdk_pose_at(scene, pose)->position));
  };
  std::uint32_t nearest = pdk_link_at(scene, last->next.first);
  bool is_past_all = true;
  for (std::uint32_t i = 0; i < last->next.count; ++i) {
    const std::uint32_t next = pdk_link_at(scene, last->next.first + i);
    const vec3 offset = position - track_->middle_of_gate(next);
    is_past_all &= glm::dot(offset, from_pdk(pdk_gate_at(scene, next)->normal)) > kMetresPastTheGate * track_->metre();
    if (glm::length(offset) < glm::distance(position, track_->middle_of_gate(nearest))) nearest = next;
  }

  // A stretch may bend back behind its gate, so only one who is nearest to its end can have passed that.
  const std::uint32_t end = last->line.first + last->line.count - 1;
  for (std::uint32_t pose = last->line.first; pose < end; ++pose) is_past_all &= distance_to(pose) >= distance_to(end);

  pdk_pose on_line;
  pdk_race_pose_ahead(scene, &now.race, to_pdk(position), 0, &on_line);
  const bool is_lost = glm::distance(position, from_pdk(on_line.position)) > kMetresOffTheLine * track_->metre() &&
                       seconds_without_progress() > kSecondsOfGrace;
  return is_past_all || is_lost ? std::optional(nearest) : std::nullopt;
}

double Racer::lap_seconds() const {
  const pdk_clock& clock = status().clock;
  return (has_finished() ? clock.last_lap : std::max(clock.now - clock.lap_start, 0)) / 1000.0;
}

}  // namespace paddock::drive
