#pragma once

#include <string>
#include <vector>

namespace paddock {

/// Runs `paddock` with these UTF-8 arguments, the program's name left out, and returns its exit status.
int run_command_line(const std::vector<std::string>& arguments);

}  // namespace paddock
