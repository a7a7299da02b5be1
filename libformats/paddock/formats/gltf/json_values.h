#pragma once

#include <nlohmann/json.hpp>

#include "paddock/base/attributes.h"
#include "paddock/base/math.h"

namespace paddock::gltf {

using Json = nlohmann::json;

// Other programs rewrite `extras`, so these take what they can use and pass over the rest.

/// Null if there is none.
inline const Json& member(const Json& json, std::string_view key) {
  static const Json kNull;
  const auto found = json.is_object() ? json.find(std::string(key)) : json.end();
  return found == json.end() ? kNull : *found;
}

inline const Json& item(const Json& json, std::size_t index) {
  static const Json kNull;
  return json.is_array() && index < json.size() ? json[index] : kNull;
}

inline const Json::array_t& items(const Json& json) {
  static const Json::array_t kNone;
  return json.is_array() ? json.get_ref<const Json::array_t&>() : kNone;
}

inline std::string text_of(const Json& json) { return json.is_string() ? json.get<std::string>() : std::string(); }

inline float number_of(const Json& json, float otherwise = 0) {
  return json.is_number() && std::abs(json.get<double>()) <= limits::kCoordinate ? json.get<float>() : otherwise;
}

inline Index index_of(const Json& json) {
  return json.is_number() && json.get<double>() >= 0 && json.get<double>() < kNoIndex ? json.get<Index>() : kNoIndex;
}

/// Blender 3 turns booleans into numbers.
inline bool flag_of(const Json& json) { return json.is_boolean() ? json.get<bool>() : number_of(json) != 0; }

inline vec3 vector_of(const Json& json, vec3 otherwise = vec3(0)) {
  return {number_of(item(json, 0), otherwise.x), number_of(item(json, 1), otherwise.y),
          number_of(item(json, 2), otherwise.z)};
}

inline Attributes attributes_of(const Json& json) {
  Attributes attributes;
  if (!json.is_object()) return attributes;
  for (const auto& [name, value] : json.items())
    attributes.emplace_back(name, value.is_string() ? text_of(value) : value.dump());
  return attributes;
}

}  // namespace paddock::gltf
