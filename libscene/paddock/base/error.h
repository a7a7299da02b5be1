#pragma once

#include <fmt/core.h>

#include "paddock/error.h"

namespace paddock {

/// An Error in the bytes of a file, as opposed to one in reaching them or a limit on the whole.
struct FormatError : Error {
  FormatError(std::string_view file, std::uint64_t offset, std::string_view problem) : Error(file, offset, problem) {}
};

}  // namespace paddock
