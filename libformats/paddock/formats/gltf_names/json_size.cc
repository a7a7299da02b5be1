#include "paddock/formats/gltf_names/json_size.h"

#include <fmt/core.h>

#include "paddock/base/limits.h"

namespace paddock::gltf {

std::optional<JsonExcess> find_json_excess(std::string_view text) {
  std::size_t depth = 0, values = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (in_string && c == '\\') ++i;
    if (c == '"') in_string = !in_string;
    if (in_string) continue;
    const bool opens = c == '[' || c == '{';
    if (opens && ++depth > limits::kNesting)
      return JsonExcess{i, fmt::format("its JSON is nested past the limit of {}", limits::kNesting)};
    if ((opens || c == ',') && ++values > limits::kJsonValues)
      return JsonExcess{i, fmt::format("its JSON is past the limit of {} values", limits::kJsonValues)};
    if ((c == ']' || c == '}') && depth > 0) --depth;
  }
  return std::nullopt;
}

}  // namespace paddock::gltf
