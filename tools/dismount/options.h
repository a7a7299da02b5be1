#pragma once

#include <string>

#include <vector>
#include "paddock/ragdoll/fall.h"
#include "play/mixer.h"

namespace paddock::dismount {

/// The command line.
struct Options {
  std::string input, scene, body, glb, audio;
  std::vector<std::string> mods;
  Push push;
  bool holds_meter = false;  ///< It was given, and so does not pulse.
  play::SoundSwitches sound;
  bool headless = false, json = false, full_screen = false, force = false;
};

/// Does what they ask, and returns the exit status. Throws Error.
int run_dismount(const Options& options);

}  // namespace paddock::dismount
