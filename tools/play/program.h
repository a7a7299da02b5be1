#pragma once

#include <CLI/App.hpp>
#include <functional>
#include "paddock/output/output_file.h"

namespace paddock::play {

/// Parses the command line and calls `run`. Returns its status; 1 after an error, and 2 for wrong usage. An error that
/// names no file is put down to `input`.
int run_program(CLI::App& app, int argc, char** argv, const std::string& input, const std::function<int()>& run);

/// To standard output. Throws Error if that fails.
void print_result(std::string_view text);
void print_warning(std::string_view text);

/// Null for an empty path. It replaces only a file of its own kind, and none of the `inputs`.
std::unique_ptr<OutputFile> output_at(const std::string& path, FileKind kind, const std::vector<std::string>& inputs);

}  // namespace paddock::play
