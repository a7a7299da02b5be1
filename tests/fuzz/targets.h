#pragma once

#include <functional>
#include <string>
#include <vector>

#include "paddock/base/bytes.h"

namespace paddock::fuzz {

/// One parser, with all that the commands do to what it accepts.
struct Target {
  std::string name;
  /// Returns whether the input was read without an error. An exception that escapes is a fault.
  std::function<bool(ByteView)> run;
  std::function<std::vector<Bytes>()> seeds;
};

const std::vector<Target>& targets();

}  // namespace paddock::fuzz
