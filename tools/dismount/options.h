#pragma once

#include <string>

#include <vector>
#include "paddock/ragdoll/fall.h"

namespace paddock::dismount {

/// The command line.
struct Options {
  std::string input, scene, body, glb, audio;
  std::vector<std::string> mods;
  Push push;
  bool headless = false, json = false, full_screen = false, force = false;
};

/// Does what they ask, and returns the exit status. Throws Error.
int run_dismount(const Options& options);

}  // namespace paddock::dismount
