#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "paddock/base/text.h"

namespace paddock {

/// Named strings in the order that the source gave them.
using Attributes = std::vector<std::pair<std::string, std::string>>;

/// The first value under `name`, in any letter case, or null.
inline const std::string* find_attribute(const Attributes& attributes, std::string_view name) {
  for (const auto& [key, value] : attributes) {
    if (same_ignoring_case(key, name)) return &value;
  }
  return nullptr;
}

inline std::string attribute_or_empty(const Attributes& attributes, std::string_view name) {
  const std::string* value = find_attribute(attributes, name);
  return value ? *value : std::string();
}

}  // namespace paddock
