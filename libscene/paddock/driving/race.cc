#include "paddock/driving/race.h"

#include <algorithm>

namespace paddock::drive {

Race::Race(const Track& track, RaceSetup setup, int opponents) : places_(opponents + 1) {
  const auto lines = std::make_shared<RacingLines>();
  for (int i = 0; i <= opponents; ++i) {
    setup.slot = i == 0 ? opponents : i - 1;
    racers_.emplace_back(track, setup);
    pilots_.emplace_back(lines, i == 0 ? 0 : 1 + (i - 1) % 3);
  }
  rank();
}

Race::Race(const Track& track, Run run, const pdk_scene* vehicle)
    : replay_(std::in_place, track, std::move(run), vehicle), places_{1} {}

void Race::step(Keys keys) {
  if (replay_) return replay_->step();
  std::vector<const Status*> rivals;
  for (std::size_t i = 0; i < size(); ++i) {
    rivals.clear();
    for (const Racer& other : racers_) {
      if (&other != &racers_[i] && other.status().has_control) rivals.push_back(&other.status());
    }
    racers_[i].hold(i > 0 || autopilot ? pilots_[i].choose(racers_[i], rivals) : keys);
  }
  part_vehicles();
  for (Racer& racer : racers_) racer.step();
  rank();
}

void Race::set_parameter(const std::string& name, float value) {
  if (!replay_) racers_[0].apply(ParameterChange{name, value});
}

bool Race::is_over() const {
  if (replay_) return replay_->is_over();
  if (!player().has_finished()) return player().is_stuck();
  return std::ranges::all_of(racers_, [](const Racer& racer) { return racer.has_finished() || racer.is_stuck(); });
}

// How the games' vehicles meet is not known, so this rule is our own. Each is a disc, and two that overlap are given
// the speed that parts them. Only velocities change, so that none is pushed through a wall.
void Race::part_vehicles() {
  constexpr float kBounce = 0.2F, kPartingsASecond = 25, kPartingsWhenParking = 5;
  const vec2 half_size = player().setup().vehicle.half_size;
  const float diameter = 1.15F * (half_size.x + half_size.y);
  bump_ = 0;
  for (std::size_t i = 0; i < size(); ++i) {
    for (std::size_t j = i + 1; j < size(); ++j) {
      const Status &one = racers_[i].status(), &other = racers_[j].status();
      const vec3 gap = other.pose.position - one.pose.position;
      const float overlap = diameter - glm::length(level(gap));
      // Those that have finished make room for each other, but are no obstacle to those that still race.
      const bool are_parking = racers_[i].has_finished() && racers_[j].has_finished();
      if (overlap <= 0 || std::abs(gap.y) > diameter * 0.7F || !(are_parking || (one.has_control && other.has_control)))
        continue;
      const vec3 way = normalize_or(level(gap), {1, 0, 0});
      const float closing = glm::dot(one.velocity - other.velocity, way);
      // A parked kart's brake holds it against anything slower than a walk.
      const float parting =
          are_parking ? kPartingsWhenParking * overlap + 2 * player().track().metre() : kPartingsASecond * overlap;
      const float change = std::max(kBounce * closing, parting) + closing;
      if (change <= 0) continue;
      if (i == 0) bump_ = std::max(bump_, closing);
      racers_[i].apply(Push{way * (-change / 2)});
      racers_[j].apply(Push{way * (change / 2)});
    }
  }
}

void Race::rank() {
  std::array<pdk_race, kMostOpponents + 1> races{};
  std::array<float, kMostOpponents + 1> distances{};
  for (std::size_t i = 0; i < size() && size() > 1; ++i) {
    races.at(i) = racers_[i].status().race;
    distances.at(i) = pdk_race_distance(player().track().scene(), &races[i], to_pdk(racers_[i].status().pose.position));
  }
  pdk_race_rank(races.data(), distances.data(), size(), places_.data());
}

}  // namespace paddock::drive
