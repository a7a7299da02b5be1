#include "paddock/driving/classes_kart.h"
#include "paddock/driving/models.h"
#include "paddock/driving/simple_race.h"

namespace paddock::drive {
namespace {

class ClassesVehicle final : public Vehicle {
 public:
  ClassesVehicle(const Track& track, const RaceSetup& setup)
      : track_(track),
        metre_(setup.vehicle.metre),
        half_size_(setup.vehicle.half_size),
        start_(setup.start ? pose_from(setup.start->position, setup.start->orientation) : track.start(setup.slot)),
        kart_(track, half_size_, metre_, start_),
        is_free_(setup.start.has_value()) {
    if (setup.start) kart_.push(setup.start->velocity);
    if (!is_free_) begin_simple_race(track, setup.laps, status_);
    update_status();
  }

  std::unique_ptr<Vehicle> copy() const override { return std::make_unique<ClassesVehicle>(*this); }
  int frame_ms() const override { return 5; }

  void press(Key key, bool down) override {
    if (key == Key::throttle) controls_.throttle = down;
    if (key == Key::brake) controls_.brake = down;
    if (key == Key::left) controls_.left = down;
    if (key == Key::right) controls_.right = down;
    if (key == Key::respawn && down && !is_free_ && status_.clock.now >= 0) respawn();
  }

  void step(int ms) override {
    status_.events = 0;
    status_.crash = 0;
    for (owed_ms_ += ms; owed_ms_ >= frame_ms(); owed_ms_ -= frame_ms()) {
      status_.clock.now += frame_ms();
      if (status_.clock.now > 0) status_.events |= pdk_clock_note(&status_.clock, &status_.race, move());
    }
    update_status();
  }

  void push(vec3 velocity) override {
    kart_.push(velocity);
    update_status();
  }
  void set_parameter(const std::string& /*name*/, float /*value*/) override {}

  void watch(Presentation& shown, int ms) override {
    const Pose pose = kart_.pose();
    const float lag = ms == 0 ? 0 : std::exp(-0.008F * static_cast<float>(ms));
    heading_ = normalize_or(glm::mix(pose.forward, heading_, lag), pose.forward);
    const vec3 back = 1.2F * kUp - 6.0F * heading_;
    shown.camera = {pose.position + (1.7F * kUp + back) * metre_, -glm::normalize(back)};
    shown.vertical_fov = 1.05F;
    set_kart_outline(shown, half_size_, metre_);
    const glm::mat4x3 to_world(glm::cross(pose.up, pose.forward), pose.up, pose.forward, pose.position);
    for (ShownWheel& wheel : shown.wheels) {
      const auto hit =
          track_.scene().cast_ray(to_pdk(to_world * vec4(wheel.mount, 1)), to_pdk(-pose.up), wheel.ray, kWheelFilter);
      wheel.triangle = hit ? hit->triangle : PDK_NONE;
      wheel.compression = hit ? 1 - hit->t / metre_ : 0;
    }
    set_plain_sounds(shown, status_, abilities());
    shown.revs = saturate(glm::length(status_.velocity) / (70 * metre_));
  }

  Readings readings() const override {
    return {{"Steering", fmt::format("{:.2f}", kart_.steering())}, {"Boost", kart_.is_boosting() ? "yes" : "no"}};
  }

  Abilities abilities() const override {
    return {.metre = metre_,
            .half_size = half_size_,
            .kerb = 0.3F * metre_,
            .top_speed = 45 * metre_,
            .braking = kGrip / 2 * metre_,
            .gravity = kGravity * metre_};
  }
  float turning_radius(float speed) const override {
    return std::max(3 * metre_, speed * speed / (0.7F * kGrip * metre_));
  }
  float grip_on(std::uint32_t triangle) const override {
    return track_.surface({.material_class = verdict_of(track_.scene(), triangle).material_class}).grip;
  }

 private:
  std::uint32_t move() {
    const Pose before = kart_.pose();
    kart_.step(status_.race.finished != 0 ? Controls{.brake = kart_.speed() > 1} : controls_);
    status_.yaw_rate = angle_between(before.forward, kart_.pose().forward) / kStep;
    status_.crash = std::max(status_.crash, kart_.crash());
    if (is_free_) return 0;
    std::uint32_t events = follow_simple_race(track_, status_.race, before.position, kart_.pose().position, metre_);
    if ((events & PDK_WARPED) != 0) {
      return_to_gate();
    } else if (kart_.is_lost()) {
      events |= PDK_RESPAWNED;
      respawn();
    }
    return events;
  }

  void return_to_gate() { kart_ = ClassesKart(track_, half_size_, metre_, respawn_pose(track_, status_.race, start_)); }

  void respawn() {
    return_to_gate();
    ++status_.respawns;
  }

  void update_status() {
    status_.pose = kart_.pose();
    status_.velocity = kart_.velocity();
    status_.steering = kart_.steering();
    status_.ground_class = kart_.ground_class();
    status_.has_control = status_.clock.now >= 0 && status_.race.finished == 0;
    status_.is_wrong_way = status_.race.wrong_way != 0 && kart_.speed() > 10;
    status_.is_boosting = kart_.is_boosting();
  }

  const Track& track_;
  float metre_;
  vec2 half_size_;
  Pose start_;
  ClassesKart kart_;
  Controls controls_;
  vec3 heading_{0};  ///< The camera's, which lags behind the kart's.
  int owed_ms_ = 0;
  bool is_free_;
};

}  // namespace

const Model kClassesModel{
    .defaults = [] { return Parameters(); },
    .setup =
        [](const Track& track, const pdk_scene* vehicle) {
          const pdk_kart* kart = vehicle ? pdk_get_kart(vehicle) : nullptr;
          const vec2 half_size =
              kart ? vec2(kart->half_width, kart->half_length) / metre_of(vehicle) : kDefaultHalfSize;
          return VehicleSetup{
              .handling = Handling::classes, .half_size = half_size * track.metre(), .metre = track.metre()};
        },
    .make = [](const Track& track, const RaceSetup& setup) -> std::unique_ptr<Vehicle> {
      return std::make_unique<ClassesVehicle>(track, setup);
    }};

}  // namespace paddock::drive
