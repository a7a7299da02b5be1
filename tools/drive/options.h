#pragma once

#include "drive/lineup.h"
#include "drive/toggles.h"
#include "play/mixer.h"

namespace paddock::drive {

/// The command line.
struct Options {
  std::string region;
  std::string input;
  std::vector<std::string> mods;
  std::string rules;
  Lineup lineup;                     ///< Its scenes are named as they were typed.
  bool has_opponents = false;        ///< That flag was given.
  std::optional<Boosters> boosters;  ///< In place of the lineup's.
  Toggles toggles;
  play::SoundSwitches sound;
  double seconds = 0;
  std::string replay, ghost, record, trace, screenshot, audio;
  bool autopilot = false, headless = false, json = false, full_screen = false, force = false;
};

/// Does what they ask, and returns the exit status. Throws Error.
int run_drive(const Options& options);

}  // namespace paddock::drive
