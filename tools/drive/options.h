#pragma once

#include "paddock/driving/vehicle.h"

namespace paddock::drive {

/// The command line.
struct Options {
  std::string pack, scene, kart;
  std::optional<Handling> handling;
  std::uint32_t laps = 0;
  double seconds = 0;
  std::string replay, record, trace, screenshot;
  bool autopilot = false, headless = false, json = false, from_above = false, classes = false;
};

/// Does what they ask, and returns the exit status. Throws Error.
int run_drive(const Options& options);

}  // namespace paddock::drive
