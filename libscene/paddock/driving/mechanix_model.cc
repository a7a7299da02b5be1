#include <algorithm>
#include "paddock/driving/models.h"

namespace paddock::drive {
namespace {

constexpr ParameterTable<pdk_mx_parameters> kCarTable{pdk_mx_parameter_name, pdk_mx_parameter_at};

float centimetre_of(const Track& track) { return track.metre() / 100; }

pdk_mx_parameters standard_car() {
  pdk_mx_parameters parameters;
  pdk_mx_standard_parameters(&parameters);
  return parameters;
}

class MechanixVehicle final : public Vehicle {
 public:
  MechanixVehicle(const Track& track, const RaceSetup& setup) : is_free_(setup.start.has_value()) {
    pdk_world_begin(track.scene(), centimetre_of(track), &world_);
    pdk_mx_parameters parameters = standard_car();
    kCarTable.apply(setup.vehicle.parameters, parameters);
    parameters.half_width = setup.vehicle.half_size.x / world_.scale;
    parameters.half_length = setup.vehicle.half_size.y / world_.scale;
    if (const std::optional<FreeStart>& start = setup.start) {
      const Pose pose = pose_from(start->position / world_.scale, start->orientation);
      const pdk_pose place = to_pdk(pose);
      pdk_mx_car& car = racer_.car;
      pdk_mx_begin(&parameters, &car);
      pdk_mx_place(&car, &place);
      car.velocity = to_pdk(start->velocity / world_.scale);
      car.speed = glm::dot(start->velocity, pose.forward) / world_.scale;
      car.turbo_time = std::numeric_limits<float>::infinity();
    } else {
      const pdk_pose slot = to_pdk(track.start(setup.slot));
      pdk_mx_racer_begin(&world_, &parameters, &slot, setup.laps, &racer_);
    }
    update_status();
  }

  std::unique_ptr<Vehicle> copy() const override { return std::make_unique<MechanixVehicle>(*this); }
  int frame_ms() const override { return PDK_MX_FRAME_MS; }

  void press(Key key, bool down) override {
    if (key <= Key::item) pdk_mx_press(&racer_.car, static_cast<pdk_control>(key), down ? 1 : 0);
    if (key == Key::respawn && down && !is_free_ && racer_.clock.now >= 0) pdk_mx_racer_respawn(&world_, &racer_);
  }

  void step(int ms) override {
    const float yaw = racer_.car.yaw;
    if (is_free_) {
      pdk_mx_frame(&world_, &racer_.car, ms);
      racer_.clock.now += ms;
    } else {
      status_.events = pdk_mx_racer_frame(&world_, &racer_, ms);
    }
    update_status();
    status_.yaw_rate = glm::radians(std::remainder(racer_.car.yaw - yaw, 360.0F)) * 1000 / static_cast<float>(ms);
  }

  void push(vec3 velocity) override {
    pdk_mx_car& car = racer_.car;
    car.velocity = to_pdk(from_pdk(car.velocity) + velocity / world_.scale);
    car.speed += glm::dot(velocity, status_.pose.forward) / world_.scale;
    update_status();
  }
  void set_parameter(const std::string& name, float value) override {
    kCarTable.apply({{name, value}}, racer_.car.parameters);
  }

  void watch(Presentation& shown, int ms) override {
    const pdk_mx_car& car = racer_.car;
    const pdk_mx_parameters& p = car.parameters;
    const float scale = world_.scale;
    if (glm::distance(from_pdk(camera_.eye), from_pdk(car.position)) > 3000) camera_ = {};
    pdk_mx_follow(&camera_, &car, ms);
    shown.camera = pose_of(camera_, scale);
    // The scooter's camera is too close for a car.
    shown.camera.position += (60.0F * kUp - 180.0F * level(shown.camera.forward)) * scale;
    shown.vertical_fov = camera_.vertical_fov;

    shown.body = {vec3(-1, 0.2F, -1) * (p.radius * scale), vec3(1, 2.2F, 1) * (p.radius * scale)};
    shown.wheels.clear();
    for (const pdk_mx_wheel& wheel : std::span(car.wheels).first(p.wheel_count >= 6 ? 6 : 4)) {
      shown.wheels.push_back({from_pdk(wheel.mount) * scale, 2 * p.wheel_radius * scale, wheel.lift * scale,
                              wheel.lift / 30 + 0.5F, wheel.triangle});
    }
    const bool marks = status_.is_skidding && car.on_ground != 0;
    if (marks) {
      const Pose& pose = status_.pose;
      const vec3 left = glm::cross(pose.up, pose.forward);
      SkidSection& section =
          shown.skid.emplace(SkidSection{.distance = shown.rolled / (100 * scale), .begins = !was_marking_});
      for (int i = 0; i < 4; ++i) {
        const vec3 mount = shown.wheels[2 + i / 2].mount;
        section.corners[i / 2][i % 2] = pose.position + left * (mount.x + (i % 2 == 0 ? -8 : 8) * scale) +
                                        pose.forward * mount.z + kUp * (2 * scale);
      }
    }
    was_marking_ = marks;

    set_plain_sounds(shown, status_, abilities());
    shown.revs = pdk_mx_revs(&car);
    shown.landing_volume = saturate(car.landing / 1500);
  }

  Readings readings() const override {
    const pdk_mx_car& car = racer_.car;
    return {{"Steering", fmt::format("{:.1f}°", car.steering)},
            {"Speed, cap", fmt::format("{:.0f}, {:.0f}", car.speed, pdk_mx_speed_cap(&car.parameters))},
            {"Skid", car.skidding != 0 ? "yes" : "no"},
            {"Turbo", fmt::format("{:.2f} s", car.turbo_time)}};
  }

  Abilities abilities() const override {
    const pdk_mx_parameters& p = racer_.car.parameters;
    const float scale = world_.scale;
    return {.metre = 100 * scale,
            .half_size = vec2(p.radius * scale),
            .kerb = 0.2F * p.radius * scale,
            .top_speed = pdk_mx_speed_cap(&p) * (p.grip_fades != 0 ? 1.14F : 1.7F) * scale,
            .braking = 1000 * scale,
            .gravity = p.gravity * scale};
  }

  /// Full lock turns it a quarter of a circle each second.
  float turning_radius(float speed) const override {
    return 1.2F * std::max(speed, 200 * world_.scale) / glm::half_pi<float>();
  }
  float grip_on(std::uint32_t /*triangle*/) const override { return 1; }

 private:
  void update_status() {
    const pdk_mx_car& car = racer_.car;
    status_.pose = pose_from(from_pdk(car.position) * world_.scale, from_pdk_quat(pdk_mx_orientation(&car)));
    status_.velocity = from_pdk(car.velocity) * world_.scale;
    status_.steering = car.steering / 45;
    status_.crash = car.crash * world_.scale;
    status_.ground_class = PDK_NONE;
    for (const pdk_mx_wheel& wheel : car.wheels) {
      if (wheel.triangle != PDK_NONE) status_.ground_class = verdict_of(world_.scene, wheel.triangle).material_class;
    }
    status_.respawns = racer_.respawns;
    status_.boosters = car.turbo_time > 0 ? 1 : 0;
    status_.has_control = racer_.clock.now >= 0 && racer_.race.finished == 0;
    status_.is_wrong_way = racer_.wrong_way != 0;
    status_.is_boosting = car.turbo != 0;
    status_.is_skidding = car.skidding != 0 && car.speed > 0;
    status_.race = racer_.race;
    status_.clock = racer_.clock;
  }

  pdk_world world_{};
  pdk_mx_racer racer_{};
  pdk_view camera_{};
  bool was_marking_ = false;
  bool is_free_;
};

}  // namespace

const Model kMechanixModel{
    .defaults = [] { return kCarTable.list(standard_car()); },
    .setup =
        [](const Track& track, const pdk_scene* vehicle) {
          const pdk_mx_parameters car = standard_car();
          VehicleSetup setup{Handling::mechanix, vec2(car.half_width, car.half_length) * centimetre_of(track),
                             kCarTable.list(car)};
          Bounds body;
          for (std::uint32_t node = 0; vehicle && node < pdk_count(vehicle, PDK_NODES); ++node) {
            const pdk_bounds& bounds = *pdk_node_bounds(vehicle, node);
            if (bounds.min.x > bounds.max.x) continue;
            body.add(from_pdk(bounds.min));
            body.add(from_pdk(bounds.max));
          }
          if (body.size().x > 0 && body.size().z > 0)
            setup.half_size = vec2(body.size().x, body.size().z) * (track.metre() / metre_of(vehicle) / 2);
          return setup;
        },
    .make = [](const Track& track, const RaceSetup& setup) -> std::unique_ptr<Vehicle> {
      return std::make_unique<MechanixVehicle>(track, setup);
    }};

}  // namespace paddock::drive
