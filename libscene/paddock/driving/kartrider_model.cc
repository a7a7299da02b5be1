#include <algorithm>
#include "paddock/driving/models.h"

namespace paddock::drive {
namespace {

constexpr ParameterTable<pdk_kr_parameters> kKartTable{pdk_kr_parameter_name, pdk_kr_parameter_at};

class KartRiderVehicle final : public Vehicle {
 public:
  KartRiderVehicle(const Track& track, const RaceSetup& setup)
      : is_free_(setup.start.has_value()), times_from_signal_(setup.times_first_lap_from_signal) {
    pdk_world_begin(track.scene(), track.metre(), &world_);
    pdk_kr_parameters parameters;
    pdk_kr_fallback_parameters(&parameters);
    kKartTable.apply(setup.vehicle.parameters, parameters);
    parameters.half_width = setup.vehicle.half_size.x / world_.scale;
    parameters.half_length = setup.vehicle.half_size.y / world_.scale;
    if (const std::optional<FreeStart>& start = setup.start) {
      pdk_kr_kart& kart = racer_.kart;
      pdk_kr_begin(&parameters, &kart);
      kart.position = to_pdk(start->position / world_.scale);
      kart.orientation = {start->orientation.x, start->orientation.y, start->orientation.z, start->orientation.w};
      kart.velocity = to_pdk(start->velocity / world_.scale);
      kart.angular_velocity = to_pdk(start->angular_velocity);
      kart.boosters = PDK_NONE;
    } else {
      const pdk_pose slot = to_pdk(track.start(setup.slot));
      pdk_kr_racer_begin(&world_, &parameters, &slot, setup.laps, &racer_);
    }
    if (setup.boosters == Boosters::gauge) pdk_kr_use_gauge(&racer_.kart);
    update_status();
  }

  std::unique_ptr<Vehicle> copy() const override { return std::make_unique<KartRiderVehicle>(*this); }
  int frame_ms() const override { return static_cast<int>(pdk_kr_step_ms(&racer_.kart.parameters)); }

  void press(Key key, bool down) override {
    if (key <= Key::item) pdk_kr_racer_press(&racer_, static_cast<pdk_control>(key), down ? 1 : 0);
    if (key == Key::respawn && down && !is_free_) pdk_kr_racer_respawn(&racer_);
    if (key == Key::lock && is_free_) racer_.kart.locked = down ? 1 : 0;
  }

  void step(int ms) override {
    if (is_free_) {
      pdk_kr_frame(&world_, &racer_.kart, ms, nullptr);
      racer_.clock.now += ms;
    } else {
      status_.events = pdk_kr_racer_frame(&world_, &racer_, ms);
      if (times_from_signal_ && racer_.clock.last_lap == 0) racer_.clock.lap_start = 0;
    }
    update_status();
  }

  void push(vec3 velocity) override {
    racer_.kart.velocity = to_pdk(from_pdk(racer_.kart.velocity) + velocity / world_.scale);
    update_status();
  }
  void set_parameter(const std::string& name, float value) override {
    kKartTable.apply({{name, value}}, racer_.kart.parameters);
  }

  void watch(Presentation& shown, int ms) override {
    const pdk_kr_kart& kart = racer_.kart;
    const float scale = world_.scale;
    // After a respawn or a warp, the camera does not sweep across the track.
    if (kart.frozen != 0) camera_.has_begun = 0;
    pdk_kr_follow(&camera_, &kart, ms);
    shown.camera = pose_of(camera_.view, scale);
    shown.vertical_fov = camera_.view.vertical_fov;
    shown.camera_avoids_walls = false;
    shown.fade = pdk_kr_racer_fade(&racer_);
    shown.taken_box = racer_.box_gone_ms > 0 ? racer_.box : PDK_NONE;

    set_kart_outline(shown, vec2(kart.parameters.half_width, kart.parameters.half_length) * scale, scale);
    for (int i = 0; i < 4; ++i) {
      shown.wheels[i].compression = kart.wheels[i].compression;
      shown.wheels[i].lift = std::clamp(kart.wheels[i].compression - 0.5F, -0.1F, 0.1F) * scale;
      shown.wheels[i].triangle = kart.wheels[i].triangle;
    }
    if (pdk_kr_mark_skid(&skid_, &kart, ms) != 0) {
      SkidSection& section = shown.skid.emplace(SkidSection{.distance = skid_.distance, .begins = skid_.sections == 1});
      for (int i = 0; i < 4; ++i) section.corners[i / 2][i % 2] = from_pdk(skid_.corners[i / 2][i % 2]) * scale;
    }

    pdk_kr_listen(&sound_, &kart, ms);
    shown.revs = saturate(glm::length(from_pdk(kart.velocity)) / 90);
    shown.engine_volume = sound_.engine_volume;
    shown.engine_rate = sound_.engine_rate;
    shown.crash_volume = sound_.crash_volume;
    shown.landing_volume = sound_.landing_volume;
  }

  Readings readings() const override {
    const pdk_kr_kart& kart = racer_.kart;
    const char* phase = kart.trigger != 0      ? "kick"
                        : kart.held != 0       ? "held"
                        : kart.slip != 0       ? "sliding"
                        : kart.linger_time > 0 ? "loose"
                                               : "grip";
    return {{"Steering", fmt::format("{:.2f}°", glm::degrees(kart.steering_angle))},
            {"Drift", fmt::format("{}{}", phase, kart.armed != 0 ? ", armed" : "")},
            {"Kick, loose", fmt::format("{:.2f} s, {:.2f} s", kart.trigger_time, kart.linger_time)},
            {"Window, instant", fmt::format("{:.2f} s, {:.2f} s", kart.window_time, kart.instant_time)},
            {"Boost", fmt::format("{} ms", kart.boost_ms)},
            {"Gauge", kart.has_gauge != 0 ? fmt::format("{:.0f} of {}", kart.gauge, PDK_KR_FULL_GAUGE) : "none"}};
  }

  Abilities abilities() const override {
    const pdk_kr_parameters& p = racer_.kart.parameters;
    const float drag = std::max(p.drag_factor, 0.05F), scale = world_.scale;
    const float top_speed =
        (std::sqrt(p.air_friction * p.air_friction + 4 * drag * p.forward_accel_force) - p.air_friction) / (2 * drag);
    return {.metre = scale,
            .half_size = vec2(p.half_width, p.half_length) * scale,
            .kerb = 0.3F * scale,
            .top_speed = top_speed * scale,
            .braking = std::min(p.grip_brake_force, p.slip_brake_force) / p.mass * scale,
            .gravity = 58.8F * scale,
            .slide = 1 / (side_grip() * scale)};
  }

  float turning_radius(float speed) const override {
    // Much more, and the tyres let go.
    constexpr float kMostSlide = 0.55F;
    const pdk_kr_parameters& p = racer_.kart.parameters;
    speed /= world_.scale;
    const float lock = glm::radians(p.max_steer_angle) * std::exp(-speed / p.steer_constraint);
    return std::max(1.1F / lock, speed * speed / (kMostSlide * side_grip())) * world_.scale;
  }

  float grip_on(std::uint32_t triangle) const override {
    const pdk_kr_surface_kind kind =
        pdk_kr_read_surface(pdk_string(world_.scene, verdict_of(world_.scene, triangle).surface)).kind;
    const float loose = racer_.kart.parameters.drift_slip_factor;
    return kind == PDK_KR_DIRT ? loose : kind == PDK_KR_SLIP ? loose / 2 : 1;
  }

 private:
  float side_grip() const {
    return 9.8F * (racer_.kart.parameters.front_grip_factor + racer_.kart.parameters.rear_grip_factor);
  }

  void update_status() {
    const pdk_kr_kart& kart = racer_.kart;
    status_.pose = pose_from(from_pdk(kart.position) * world_.scale, from_pdk_quat(kart.orientation));
    status_.velocity = from_pdk(kart.velocity) * world_.scale;
    status_.yaw_rate = kart.angular_velocity.y;
    status_.steering = static_cast<float>(kart.steer);
    status_.crash = kart.crash * world_.scale;
    status_.ground_class = PDK_NONE;
    for (const pdk_kr_wheel& wheel : kart.wheels) {
      if (wheel.triangle != PDK_NONE) status_.ground_class = verdict_of(world_.scene, wheel.triangle).material_class;
    }
    status_.respawns = racer_.respawns;
    status_.boosters = kart.boosters;
    if (kart.has_gauge != 0) status_.gauge = kart.gauge / PDK_KR_FULL_GAUGE;
    status_.has_control = kart.locked == 0 && kart.frozen == 0;
    status_.is_wrong_way = racer_.wrong_way != 0;
    status_.is_boosting = pdk_kr_is_boosting(&kart) != 0;
    status_.is_skidding = kart.skidding != 0;
    status_.race = racer_.race;
    status_.clock = racer_.clock;
  }

  pdk_world world_{};
  pdk_kr_racer racer_{};
  pdk_kr_camera camera_{};
  pdk_kr_sound sound_{};
  pdk_kr_skid skid_{};
  bool is_free_, times_from_signal_;
};

VehicleSetup kart_setup(const pdk_kr_parameters& parameters, const Track& track) {
  return {Handling::kartrider, vec2(parameters.half_width, parameters.half_length) * track.metre(),
          kKartTable.list(parameters)};
}

}  // namespace

std::optional<VehicleSetup> setup_in_class(pdk_kr_speed_class speed_class, const Track& track,
                                           const pdk_scene* vehicle) {
  pdk_kr_parameters parameters;
  if (!vehicle || pdk_kr_read_parameters_in(vehicle, speed_class, &parameters) == 0) return std::nullopt;
  return kart_setup(parameters, track);
}

const Model kKartRiderModel{.defaults =
                                [] {
                                  pdk_kr_parameters parameters;
                                  pdk_kr_fallback_parameters(&parameters);
                                  return kKartTable.list(parameters);
                                },
                            .setup =
                                [](const Track& track, const pdk_scene* vehicle) {
                                  pdk_kr_parameters parameters;
                                  if (vehicle) {
                                    pdk_kr_read_parameters(vehicle, &parameters);
                                  } else {
                                    pdk_kr_standard_parameters(&parameters);
                                  }
                                  return kart_setup(parameters, track);
                                },
                            .make = [](const Track& track, const RaceSetup& setup) -> std::unique_ptr<Vehicle> {
                              return std::make_unique<KartRiderVehicle>(track, setup);
                            }};

}  // namespace paddock::drive
