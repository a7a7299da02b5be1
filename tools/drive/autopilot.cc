#include "drive/autopilot.h"

#include <algorithm>

namespace paddock::drive {
namespace {

constexpr float kSlowest = 7;

/// Positive to the left.
float angle_between(vec3 from, vec3 to) { return std::atan2(glm::cross(from, to).y, glm::dot(level(from), level(to))); }

/// Rounds off the grid's corners, but hardly where there is no room.
void smooth(std::vector<Waypoint>& path) {
  for (int pass = 0; pass < 24; ++pass) {
    for (std::size_t i = 1; i + 1 < path.size(); ++i) {
      const vec3 between = (path[i - 1].position + path[i + 1].position) / 2.0F;
      if (pass < 2 || !path[i].is_tight)
        path[i].position += level(between - path[i].position) * (pass < 2 ? 0.5F : 0.15F);
    }
  }
}

/// As fast as each bend allows, and as braking for what follows does.
std::vector<float> speeds_along(const std::vector<Waypoint>& path) {
  std::vector<float> speeds(path.size(), 30);
  for (std::size_t i = path.size() - 1; i-- > 0;) {
    const vec3 here = path[i].position;
    const vec3 before = here - path[i - std::min<std::size_t>(i, 5)].position;
    const vec3 after = path[std::min(i + 5, path.size() - 1)].position - here;
    const float curvature =
        std::abs(angle_between(before, after)) / std::max(glm::length(level(before + after)) / 2, 1.0F);
    const float grip = kGrip * path[i].grip;
    const float limit = path[i + 1].is_landing ? 10 : path[i].is_tight ? 14 : 70;
    const float braking =
        std::sqrt(speeds[i + 1] * speeds[i + 1] + grip * glm::length(level(path[i + 1].position - here)));
    speeds[i] = std::max(std::min({limit, braking, std::sqrt(0.6F * grip / (curvature + 1e-4F))}), kSlowest);
  }
  return speeds;
}

}  // namespace

void Autopilot::plan(const Game& game) {
  path_ = plan_lap(game);
  smooth(path_);
  speeds_ = speeds_along(path_);
  nearest_ = 0;
  planned_lap_ = std::max(game.race().lap, 1U);
  planned_at_ = game.seconds();
}

void Autopilot::follow(vec3 position) {
  const auto distance = [&](std::size_t i) { return glm::length(level(path_[i].position - position)); };
  for (std::size_t i = nearest_, end = std::min(nearest_ + 4, path_.size()); i < end; ++i) {
    if (distance(i) < distance(nearest_)) nearest_ = i;
  }
}

bool Autopilot::needs_new_plan(const Game& game) const {
  if (path_.empty() || game.race().lap > planned_lap_) return true;
  if (game.kart().ground_class() == PDK_NONE || game.seconds() < planned_at_ + 2) return false;
  const bool missed_gate = std::none_of(&path_[nearest_ - std::min<std::size_t>(nearest_, 6)],
                                        path_.data() + std::min(nearest_ + 7, path_.size()),
                                        [&](const Waypoint& waypoint) { return waypoint.gate == game.race().gate; });
  const bool has_backed_out = planned_at_ < reverse_until_ && reverse_until_ <= game.seconds();
  return missed_gate || has_backed_out || glm::distance(path_[nearest_].position, game.kart().pose().position) > 6;
}

Controls Autopilot::choose(const Game& game) {
  const Kart& kart = game.kart();
  if (!game.has_course() || game.race().finished != 0) return {.brake = kart.speed() > 1};
  if (needs_new_plan(game)) plan(game);
  // There is no way to another gate.
  if (path_.size() == 1) return {.brake = kart.speed() > 1};
  const vec3 position = kart.pose().position;
  follow(position);

  const float reach = 2.5F + 0.16F * std::abs(kart.speed());
  std::size_t aim = nearest_;
  while (aim + 1 < path_.size() && glm::length(level(path_[aim].position - position)) < reach) ++aim;
  const float error = angle_between(kart.pose().forward, path_[aim].position - position);

  const double now = game.seconds();
  if (std::abs(kart.speed()) > 3 || now < reverse_until_) moved_at_ = now;
  if (now > moved_at_ + 1) reverse_until_ = now + 0.9;
  if (now < reverse_until_) return {.brake = true, .left = error<0, .right = error> 0};

  const float steering = std::clamp(4 * error, -1.0F, 1.0F);
  const float wanted = std::min(speeds_[nearest_], std::max(kSlowest, 70 - 110 * std::abs(error)));
  return {.throttle = kart.speed() < wanted,
          .brake = kart.speed() > wanted + 1,
          .left = steering > kart.steering(),
          .right = steering < kart.steering()};
}

}  // namespace paddock::drive
