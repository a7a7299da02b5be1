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
  constexpr double kGentlest = 10, kHardest = 25;
  Physics physics(figure);
  physics.push(push.part, 12288 * (1 - push.meter / 2) * push.direction());
  Fall fall{at_rest(figure)};
  std::vector<int> hit_at(figure.parts.size());
  for (int clock = 0, landed_at = 0, last_hit_at = 0;; clock += kTickMs) {
    Moment now = fall.back();
    const std::vector<Physics::Touch> touches = physics.find_contacts();
    now.score = 0;
    for (std::size_t i = 0; i < touches.size(); ++i) {
      PartState& part = now.parts[i];
      if (touches[i].ground && landed_at == 0) landed_at = clock;
      part.heat = std::max(part.heat - 0.03, 0.0);
      part.was_hit =
          (touches[i].ground || touches[i].stairs) && physics.speed(i) >= kGentlest && clock >= hit_at[i] + 100;
      if (part.was_hit) {
        const double excess = std::min(physics.speed(i), kHardest) - kGentlest;
        part.damage += 500 * figure.parts[i].weight * excess;
        part.heat = std::min(part.heat + excess / (kHardest - kGentlest), 1.0);
        hit_at[i] = last_hit_at = clock;
      }
      now.score += part.damage;
    }
    physics.step();
    for (std::size_t i = 0; i < touches.size(); ++i) now.parts[i].placement = physics.placement(i);
    fall.push_back(std::move(now));
    if (clock >= 20000 || (landed_at > 0 && clock >= landed_at + 3250) ||
        (last_hit_at > 0 && clock >= last_hit_at + 4000))
      return fall;
  }
}

}  // namespace paddock::dismount
