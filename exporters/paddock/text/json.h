#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "paddock/base/attributes.h"
#include "paddock/base/facts.h"
#include "paddock/base/math.h"
#include "paddock/scene/menu_entry.h"

namespace paddock {

using Json = nlohmann::ordered_json;

/// The shortest decimal that reads back as `value`: 0.3, not 0.30000001192092896.
double tidy(float value);
Json json_of(vec3 v);
Json json_of(const Bounds& bounds);
Json json_of(const Attributes& attributes);
Json json_of(const Facts& facts);
/// Only what the game says.
Json json_of(const MenuEntry& menu);

template <class T>
Json json_or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

/// Indented, with a closing newline. Bytes that are not UTF-8 are replaced.
std::string json_text(const Json& json);
/// The same on one line, without the newline.
std::string json_line(const Json& json);
/// For a script, whose encoding a browser may have to guess.
std::string ascii_json_line(const Json& json);

}  // namespace paddock
