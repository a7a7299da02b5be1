#pragma once

#include <string>
#include <vector>

#include "paddock/base/warnings.h"

namespace paddock {

/// A line for each group: "problem: subject, subject".
std::vector<std::string> warning_lines(const Warnings& warnings);

}  // namespace paddock
