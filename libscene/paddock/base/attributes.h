#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "paddock/base/text.h"

namespace paddock {

/// Named strings in the order that the source gave them.
using Attributes = std::vector<std::pair<std::string, std::string>>;

/// The attributes that have a meaning whatever the game. They go into every output.
constexpr const char* kMountAttribute = "mount";            ///< Of a node: "rider" where one sits.
constexpr const char* kModelOfAttribute = "model_of";       ///< Of a node: the kind of marker that it shows.
constexpr const char* kGravityAttribute = "Gravity";        ///< Of a scene with bodies: a vector, which scales with it.
constexpr std::string_view kClipAttributePrefix = "clip.";  ///< With a use after it, names one of a scene's clips.

/// The first value under `name`, in any letter case, or null.
inline const std::string* find_attribute(const Attributes& attributes, std::string_view name) {
  for (const auto& [key, value] : attributes) {
    if (same_ignoring_case(key, name)) return &value;
  }
  return nullptr;
}

/// Replaces any other value under `name`.
inline void set_attribute(Attributes& attributes, std::string_view name, std::string value) {
  std::erase_if(attributes, [&](const auto& pair) { return same_ignoring_case(pair.first, name); });
  attributes.emplace_back(name, std::move(value));
}

inline std::string attribute_or_empty(const Attributes& attributes, std::string_view name) {
  const std::string* value = find_attribute(attributes, name);
  return value ? *value : std::string();
}

}  // namespace paddock
