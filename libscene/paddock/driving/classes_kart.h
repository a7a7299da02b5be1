#pragma once

#include "paddock/driving/track.h"

namespace paddock::drive {

constexpr float kStep = 0.005F;  ///< Seconds.
constexpr float kGravity = 58.8F;
/// The most that the tyres give on a road, sideways or in braking, in units/s².
constexpr float kGrip = 55;
/// Half the width and half the length of KartRider's default kart.
constexpr vec2 kDefaultHalfSize{0.808F, 1.068F};

/// The keys that are held down.
struct Controls {
  bool throttle = false, brake = false, left = false, right = false;
};

/// Four wheel rays and a body box. They, the walls and gravity follow KartRider; the handling is our own. It works
/// in metres, and is spoken to in the pack's units, of which `metre` make one.
class ClassesKart {
 public:
  ClassesKart(const Track& track, vec2 half_size, float metre, const Pose& pose);

  void step(const Controls& controls);
  void push(vec3 velocity) { velocity_ += velocity / metre_; }

  Pose pose() const { return {pose_.position * metre_, pose_.forward, pose_.up}; }
  vec3 velocity() const { return velocity_ * metre_; }
  /// In metres a second, and negative in reverse.
  float speed() const { return glm::dot(velocity_, pose_.forward); }
  /// From -1, full right, to 1.
  float steering() const { return steering_; }
  /// The class under the wheels; PDK_NONE in the air.
  std::uint32_t ground_class() const { return ground_class_; }
  /// The speed with which it met a wall in the last step.
  float crash() const { return crash_ * metre_; }
  bool is_boosting() const { return boost_seconds_ > 0; }
  /// It has fallen off, or touched a reset face.
  bool is_lost() const { return is_lost_; }

 private:
  std::optional<pdk_hit> cast_wheel_ray(vec3 from, vec3 direction, float length) const;
  std::optional<Surface> stand_on_wheels();
  void drive(const Controls& controls, const Surface& surface);
  void collide();
  void turn(float radians);
  void lean_towards(vec3 up, float share);
  vec3 left() const { return glm::cross(pose_.up, pose_.forward); }

  const Track* track_;
  float metre_;
  vec2 half_size_;
  Pose pose_;
  vec3 velocity_{0};
  vec3 ground_normal_ = kUp;
  float steering_ = 0;
  float boost_seconds_ = 0;
  float crash_ = 0;
  std::uint32_t ground_class_ = PDK_NONE;
  bool is_lost_ = false;
};

}  // namespace paddock::drive
