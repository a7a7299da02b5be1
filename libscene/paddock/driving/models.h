#pragma once

#include <fmt/core.h>
#include "paddock/base/text.h"
#include "paddock/driving/vehicle.h"

namespace paddock::drive {

/// One for each Handling. Only vehicle.cc needs to know them.
struct Model {
  Parameters (*defaults)();
  VehicleSetup (*setup)(const Track& track, const pdk_scene* vehicle);
  std::unique_ptr<Vehicle> (*make)(const Track& track, const RaceSetup& setup);
};

extern const Model kKartRiderModel, kMechanixModel, kClassesModel, kSkateModel;

/// Between a simulation's struct of parameters and a list by name.
template <class Struct>
struct ParameterTable {
  const char* (*name_at)(std::uint32_t);
  float* (*value_at)(Struct*, std::uint32_t);

  Parameters list(Struct values) const {
    Parameters parameters;
    for (std::uint32_t i = 0; name_at(i) != nullptr; ++i) parameters.emplace_back(name_at(i), *value_at(&values, i));
    return parameters;
  }
  void apply(const Parameters& parameters, Struct& values) const {
    for (const auto& [name, value] : parameters) {
      for (std::uint32_t i = 0; name_at(i) != nullptr; ++i) {
        if (same_ignoring_case(name, name_at(i))) *value_at(&values, i) = value;
      }
    }
  }
};

inline Pose pose_of(const pdk_view& view, float scale) {
  return {from_pdk(view.eye) * scale, from_pdk(view.look), from_pdk(view.up)};
}

/// Rays as KartRider casts them, and its box.
void set_kart_outline(Presentation& shown, vec2 half_size, float metre);
/// For a model whose game says nothing of its engine's pitch.
void set_plain_sounds(Presentation& shown, const Status& status, const Abilities& can);

inline Pose pose_from(vec3 position, quat orientation) {
  return {position, orientation * vec3(0, 0, 1), orientation * kUp};
}
inline quat from_pdk_quat(pdk_quat q) { return {q.w, q.x, q.y, q.z}; }

}  // namespace paddock::drive
