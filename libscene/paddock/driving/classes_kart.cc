#include "paddock/driving/classes_kart.h"

#include <algorithm>

namespace paddock::drive {
namespace {

constexpr float kFloorNormal = 0.65F;
constexpr float kThrust = 40, kReverseThrust = 14, kBoostThrust = 35, kRollingResistance = 4;
constexpr float kDrag = 0.8F, kWaterDrag = 1.4F;  ///< Shares of the speed, each second.
constexpr float kTurningRadius = 3;
constexpr float kJumpSpeed = 22;
/// Any faster, and one step could pass the wheel rays through the road.
constexpr float kFastest = 90;

float approach(float value, float target, float most) { return value + std::clamp(target - value, -most, most); }

}  // namespace

ClassesKart::ClassesKart(const Track& track, vec2 half_size, float metre, const Pose& pose)
    : track_(&track), metre_(metre), half_size_(half_size / metre), pose_(pose) {
  pose_.position /= metre;
  pose_.up = kUp;
  pose_.forward = normalize_or(level(pose.forward), {0, 0, 1});
  // A centre line may run a little under its road.
  if (const auto ground = cast_wheel_ray(pose_.position + 2.0F * kUp, {0, -1, 0}, 4)) {
    pose_.position = from_pdk(ground->point);
    lean_towards(upward(*ground), 1);
  }
}

std::optional<pdk_hit> ClassesKart::cast_wheel_ray(vec3 from, vec3 direction, float length) const {
  std::optional<pdk_hit> hit =
      track_->scene().cast_ray(to_pdk(from * metre_), to_pdk(direction), length * metre_, kWheelFilter);
  if (!hit) return hit;
  hit->t /= metre_;
  hit->point = to_pdk(from_pdk(hit->point) / metre_);
  return hit;
}

void ClassesKart::step(const Controls& controls) {
  steering_ = approach(steering_, static_cast<float>(controls.left) - static_cast<float>(controls.right), 8 * kStep);
  boost_seconds_ = std::max(boost_seconds_ - kStep, 0.0F);
  if (const std::optional<Surface> surface = stand_on_wheels()) {
    drive(controls, *surface);
  } else {
    velocity_.y -= kGravity * kStep;
    lean_towards(kUp, 2 * kStep);
  }
  if (pdk_water_depth(track_->scene(), to_pdk((pose_.position + 0.1F * kUp) * metre_)) > 0)
    velocity_ *= 1 - kWaterDrag * kStep;
  collide();
  if (const float speed = glm::length(velocity_); speed > kFastest) velocity_ *= kFastest / speed;
  pose_.position += velocity_ * kStep;
  is_lost_ = is_lost_ || !(pose_.position.y > track_->bounds().min.y / metre_ - 20);
}

std::optional<Surface> ClassesKart::stand_on_wheels() {
  Surface under{.grip = 0, .drag = 0};
  vec3 normals(0);
  float sunk = 0;
  float wheels = 0;
  for (const vec2 corner : {vec2(-1, -1), vec2(1, -1), vec2(-1, 1), vec2(1, 1)}) {
    const vec2 offset = 0.8F * corner * half_size_;
    const vec3 top = pose_.position + left() * offset.x + pose_.forward * offset.y + 0.5F * pose_.up;
    const auto hit = cast_wheel_ray(top, -pose_.up, 1);
    if (!hit) continue;
    const Surface& surface = track_->surface(*hit);
    under = {under.grip + surface.grip, under.drag + surface.drag, under.boosts || surface.boosts,
             under.jumps || surface.jumps};
    is_lost_ = is_lost_ || surface.resets;
    normals += upward(*hit);
    sunk += 0.5F - hit->t;
    wheels += 1;
    ground_class_ = hit->material_class;
  }
  if (wheels > 0) {
    ground_normal_ = normalize_or(normals, kUp);
    sunk /= wheels;
  }
  // The springs follow a road over a crest, but do not hold back a jump.
  const float rising = glm::dot(velocity_, ground_normal_);
  if (wheels == 0 || (sunk < 0 && rising > 6)) {
    ground_class_ = PDK_NONE;
    return std::nullopt;
  }
  pose_.position += pose_.up * sunk * (sunk > 0 ? 1 : 0.3F);
  velocity_ -= ground_normal_ * rising;
  lean_towards(ground_normal_, 40 * kStep);
  under.grip /= wheels;
  under.drag /= wheels;
  return under;
}

void ClassesKart::drive(const Controls& controls, const Surface& surface) {
  const float grip = kGrip * surface.grip;
  const float fastest_turn =
      std::min(std::abs(speed()) / kTurningRadius, 1.1F * kGrip / std::max(std::abs(speed()), 1.0F));
  turn(steering_ * std::copysign(fastest_turn, speed()) * kStep);

  const vec3 side = normalize_or(glm::cross(ground_normal_, pose_.forward), left());
  const vec3 ahead = glm::cross(side, ground_normal_);
  if (surface.boosts) boost_seconds_ = 1;
  // Half of gravity acts along a slope, so that the engine can climb all that counts as ground.
  float push = (boost_seconds_ > 0 && !controls.brake ? kBoostThrust : 0) - ahead.y * kGravity / 2;
  float along = glm::dot(velocity_, ahead);
  if (controls.brake) {
    push -= along > 0 ? grip : kReverseThrust;
  } else if (controls.throttle) {
    push += kThrust;
  }
  along = approach(along + (push - along * kDrag * surface.drag) * kStep, 0, kRollingResistance * kStep);
  velocity_ = ahead * along + side * approach(glm::dot(velocity_, side), 0, grip * kStep);
  if (surface.jumps) velocity_.y += kJumpSpeed;
}

void ClassesKart::collide() {
  const pdk_box body{to_pdk((pose_.position + pose_.up) * metre_),
                     {to_pdk(left()), to_pdk(pose_.up), to_pdk(pose_.forward)},
                     to_pdk(vec3(half_size_.x, 0.7F, half_size_.y) * metre_)};
  crash_ = 0;
  std::array<pdk_hit, 32> found;
  const std::uint32_t count = pdk_box_contacts(track_->scene(), &body, nullptr, found.data(), found.size());
  const std::span contacts(found.data(), std::min<std::size_t>(count, found.size()));
  for (const pdk_hit& contact : contacts) {
    const vec3 normal = from_pdk(contact.normal);
    const float into = -glm::dot(velocity_, normal);
    if (into <= 0) continue;
    const vec3 sliding = velocity_ + normal * into;
    if (normal.y > kFloorNormal) {
      velocity_ = sliding + 0.2F * into * normal;
      continue;
    }
    crash_ = std::max(crash_, into);
    const float friction = std::min(1.5F * into, 0.6F * glm::length(sliding));
    velocity_ += level(1.5F * into * normal - normalize_or(sliding, vec3(0)) * friction);
    turn(std::copysign(std::min(0.01F * into, 0.15F), glm::dot(normal, left()) * -glm::dot(normal, pose_.forward)));
  }
  // In a corner, one wall's bounce can point into the other.
  for (const pdk_hit& contact : contacts) {
    const vec3 outwards = normalize_or(level(from_pdk(contact.normal)), vec3(0));
    if (contact.tag == PDK_WALL) velocity_ -= outwards * std::min(glm::dot(velocity_, outwards), 0.0F);
  }
}

void ClassesKart::turn(float radians) {
  pose_.forward = glm::normalize(pose_.forward * std::cos(radians) + left() * std::sin(radians));
}

void ClassesKart::lean_towards(vec3 up, float share) {
  pose_.up = normalize_or(glm::mix(pose_.up, up, share), kUp);
  pose_.forward = normalize_or(pose_.forward - pose_.up * glm::dot(pose_.forward, pose_.up), pose_.forward);
}

}  // namespace paddock::drive
