#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace paddock::gltf {

struct JsonExcess {
  std::size_t offset = 0;
  std::string cause;
};

/// Where JSON passes a limit. Ask before parsing it: a value takes far more memory than its text, and copying or
/// printing one recurses.
std::optional<JsonExcess> find_json_excess(std::string_view text);

}  // namespace paddock::gltf
