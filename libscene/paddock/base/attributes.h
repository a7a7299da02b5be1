#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "paddock/base/text.h"

namespace paddock {

/// Named strings in the order that the source gave them.
using Attributes = std::vector<std::pair<std::string, std::string>>;

/// Paddock keeps notes of its own among the attributes, under these names, so that they last through a pack.
constexpr std::string_view kOwnAttributePrefix = "paddock:";
constexpr const char* kKindAttribute = "paddock:kind";  ///< Of a scene in a pack.
constexpr const char* kFileAttribute = "paddock:file";  ///< Of a node of a merged scene.
constexpr const char* kGameAttribute =
    "paddock:game";  ///< Of an edited scene: the rules of the game that it came from,
constexpr const char* kRulesAttribute = "paddock:rules";        ///< those that classified it,
constexpr const char* kSlopeAttribute = "paddock:slope_limit";  ///< and their limit.
constexpr const char* kTagsAttribute = "paddock:tags";          ///< Of a material: its Statement,
constexpr const char* kReasonAttribute = "paddock:rule";        ///< the rule behind that,
constexpr const char* kGuessAttribute = "paddock:guess";        ///< and whether the rule was a guess.

/// These are for anyone who uses a scene, and so go into every output.
constexpr const char* kMountAttribute = "mount";            ///< Of a node: "rider" where one sits.
constexpr const char* kModelOfAttribute = "model_of";       ///< Of a node: the kind of marker that it shows.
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
