#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace paddock {

/// Something the user can act on. The message is complete: it names the file and the cause.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Prints as "village.rho/track.1s+0x1a4: vertex list needs 4800 bytes, 96 remain".
struct FormatError : Error {
  FormatError(std::string_view file, std::uint64_t offset, std::string_view problem)
      : Error(fmt::format("{}+{:#x}: {}", file, offset, problem)) {}
};

}  // namespace paddock
