#pragma once

#include <CLI/App.hpp>
#include <functional>

#include "paddock/error.h"

namespace paddock::play {

struct SoundSwitches;

/// The same error, put down to `input` if it names no file.
Error error_in(const std::string& input, const std::exception& error);

/// Parses the command line and calls `run`. Returns its status; 1 after an error, and 2 for wrong usage. An error that
/// names no file is put down to `input`.
int run_program(CLI::App& app, int argc, char** argv, const std::string& input, const std::function<int()>& run);

void add_mod_flag(CLI::App& app, std::vector<std::string>& mods);
void add_sound_flags(CLI::App& app, SoundSwitches& switches);
/// For where there is no window in which to ask for one. Its lack is then wrong usage.
void require_input(const std::string& input);

/// To standard output. Throws Error if that fails.
void print_result(std::string_view text);
void print_warning(std::string_view text);

}  // namespace paddock::play
