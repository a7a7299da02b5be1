#include "paddock/driving/vehicle.h"

#include "paddock/driving/models.h"

namespace paddock::drive {
namespace {

const Model& model_of(Handling handling) {
  return *std::array{&kKartRiderModel, &kMechanixModel, &kClassesModel, &kSkateModel}.at(number_of(handling));
}

}  // namespace

Handling default_handling(const Track& track) {
  const auto* const stated = std::ranges::find(kHandlingNames, track.facts().handling);
  if (stated != kHandlingNames.end()) return static_cast<Handling>(stated - kHandlingNames.begin());
  return track.is_a_park() ? Handling::skate : Handling::classes;
}

void set_kart_outline(Presentation& shown, vec2 half_size, float metre) {
  shown.body = {{-half_size.x, 0.3F * metre, -half_size.y}, {half_size.x, 1.7F * metre, half_size.y}};
  shown.wheels.resize(4);
  for (int i = 0; i < 4; ++i) {
    shown.wheels[i].mount = {(i % 2 == 0 ? 0.8F : -0.8F) * half_size.x, metre / 2,
                             (i < 2 ? 0.8F : -0.8F) * half_size.y};
    shown.wheels[i].ray = metre;
  }
}

void set_plain_sounds(Presentation& shown, const Status& status, const Abilities& can) {
  shown.engine_volume = shown.engine_rate = 0.25F + 0.75F * glm::length(status.velocity) / can.top_speed;
  shown.crash_volume = saturate(6 * status.crash / can.top_speed);
}

Parameters default_parameters(Handling handling) { return model_of(handling).defaults(); }

ParameterRange range_of_parameter(std::string_view name) {
  if (name == "Rating") return {25, 300};
  if (name == "StepTime") return {1, 5};
  if (name == "WheelCount") return {4, 6};
  const bool divides = name == "Mass" || name == "SteerConstraint" || name.ends_with("Radius");
  return {divides ? 0.001 : -1e6, 1e6};
}

VehicleSetup setup_for(Handling handling, const Track& track, const pdk_scene* vehicle) {
  return model_of(handling).setup(track, vehicle);
}

std::unique_ptr<Vehicle> make_vehicle(const Track& track, const RaceSetup& setup) {
  return model_of(setup.vehicle.handling).make(track, setup);
}

}  // namespace paddock::drive
