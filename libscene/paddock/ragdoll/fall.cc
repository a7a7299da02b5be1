// Stair Dismount's loop and score, with the numbers of docs/formats/dismount-simulation.md. A part that touches the
// stairs or the ground is hurt by how far its speed is over a threshold, and the score is the sum of all hurt.
#include "paddock/ragdoll/fall.h"

#include <algorithm>

#include "paddock/ragdoll/physics.h"

namespace paddock::dismount {

dvec3 Push::direction() const {
  const double tilt = std::clamp<double>(static_cast<float>(pitch), -glm::half_pi<double>(), glm::half_pi<double>());
  return {-std::sin(heading) * std::cos(tilt), std::cos(heading) * std::cos(tilt), std::sin(tilt)};
}

Moment at_rest(const Figure& figure) {
  Moment moment;
  for (const Part& part : figure.parts) moment.parts.push_back({part.start});
  return moment;
}

Fall simulate(const Figure& figure, const Push& push) {
  // A hit counts from the first of these speeds, and no more above the second.
  constexpr double kGentlest = 10, kHardest = 25;
  constexpr double kFullPush = 12288, kDamagePerSpeed = 500, kCoolingPerTick = 0.03;
  constexpr int kMsBetweenHits = 100;
  // The fall ends at the first of these.
  constexpr int kLongestMs = 20'000, kMsAfterLanding = 3250, kMsAfterLastHit = 4000;
  Physics physics(figure);
  physics.push(push.part, kFullPush * (1 - push.meter / 2) * push.direction());
  Fall fall{at_rest(figure)};
  std::vector<int> hit_at(figure.parts.size());
  for (int clock = 0, landed_at = 0, last_hit_at = 0;; clock += kTickMs) {
    Moment now = fall.back();
    const std::vector<Physics::Touch> touches = physics.find_contacts();
    now.score = 0;
    for (std::size_t i = 0; i < touches.size(); ++i) {
      PartState& part = now.parts[i];
      if (touches[i].ground && landed_at == 0) landed_at = clock;
      part.heat = std::max(part.heat - kCoolingPerTick, 0.0);
      part.was_hit = (touches[i].ground || touches[i].stairs) && physics.speed(i) >= kGentlest &&
                     clock >= hit_at[i] + kMsBetweenHits;
      if (part.was_hit) {
        const double excess = std::min(physics.speed(i), kHardest) - kGentlest;
        part.damage += kDamagePerSpeed * figure.parts[i].weight * excess;
        part.heat = std::min(part.heat + excess / (kHardest - kGentlest), 1.0);
        hit_at[i] = last_hit_at = clock;
      }
      now.score += part.damage;
    }
    physics.step();
    for (std::size_t i = 0; i < touches.size(); ++i) now.parts[i].placement = physics.placement(i);
    fall.push_back(std::move(now));
    if (clock >= kLongestMs || (landed_at > 0 && clock >= landed_at + kMsAfterLanding) ||
        (last_hit_at > 0 && clock >= last_hit_at + kMsAfterLastHit))
      return fall;
  }
}

}  // namespace paddock::dismount
