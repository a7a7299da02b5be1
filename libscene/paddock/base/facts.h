#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace paddock {

/// What `info` says of a file: snake_case names with text or numbers.
using Facts = std::vector<std::pair<std::string, std::variant<std::string, std::int64_t, double>>>;

inline std::int64_t as_fact(std::uint64_t count) { return static_cast<std::int64_t>(count); }

}  // namespace paddock
