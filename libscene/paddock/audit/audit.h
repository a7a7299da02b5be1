#pragma once

#include <string>
#include <vector>

#include "paddock/scene/verdict.h"

namespace paddock {

enum class Severity : std::uint8_t { warning, info };
inline std::string_view name_of(Severity severity) { return severity == Severity::warning ? "warning" : "info"; }

/// Something about a scene that deserves a look. It is never damage: the file was read.
struct Finding {
  std::string kind;
  Severity severity = Severity::warning;
  vec3 position{0};
  std::string message;
};

/// Warnings come first.
std::vector<Finding> audit(const ClassifiedScene& classified);

}  // namespace paddock
