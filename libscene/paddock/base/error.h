#pragma once

#include <fmt/core.h>

#include "paddock/error.h"

namespace paddock {

/// An Error in the bytes of a file, as opposed to one in reaching them or a limit on the whole.
struct FormatError : Error {
  FormatError(std::string_view file, std::uint64_t offset, std::string_view problem) : Error(file, offset, problem) {}
};

/// A FormatError at something that may be sound, but that Paddock does not know. `check` lists these.
struct UnknownToPaddock : FormatError {
  UnknownToPaddock(const FormatError& error, std::string_view its_kind, std::string its_name)
      : FormatError(error), kind(its_kind), name(std::move(its_name)) {}

  std::string_view kind;  ///< In the plural, as in "classes".
  std::string name;
};

}  // namespace paddock
