#include "paddock/gltf/accessor_tables.h"

#include <fmt/format.h>
#include <algorithm>
#include <array>

namespace paddock {
namespace {

std::string bounds_json(std::span<const float> values, std::size_t components) {
  std::array<float, 4> low{};
  std::copy_n(values.begin(), components, low.begin());
  std::array<float, 4> high = low;
  for (std::size_t i = 0; i < values.size(); i += components) {
    for (std::size_t c = 0; c < components; ++c) {
      low[c] = std::min(low[c], values[i + c]);
      high[c] = std::max(high[c], values[i + c]);
    }
  }
  // As doubles, so that a reader that parses them as such gets the floats' exact values.
  const auto list = [&](const std::array<float, 4>& parts) {
    return fmt::format("{}", fmt::join(std::vector<double>(parts.begin(), parts.begin() + components), ","));
  };
  return fmt::format(R"(,"min":[{}],"max":[{}])", list(low), list(high));
}

}  // namespace

int AccessorTables::add_view(std::size_t offset, std::size_t size, int target) {
  fmt::format_to(std::back_inserter(views_), R"({}{{"buffer":0,"byteLength":{},"byteOffset":{})",
                 views_.empty() ? "" : ",", size, offset);
  views_ += target == 0 ? "}" : R"(,"target":)" + std::to_string(target) + "}";
  return view_count_++;
}

int AccessorTables::add_accessor(const Accessor& accessor) {
  constexpr std::array<std::string_view, 4> kTypes{"SCALAR", "VEC2", "VEC3", "VEC4"};
  fmt::format_to(std::back_inserter(accessors_), R"({}{{"bufferView":{},"componentType":{},"count":{},"type":"{}")",
                 accessors_.empty() ? "" : ",", accessor.view, accessor.component_type, accessor.count,
                 accessor.components == 16 ? "MAT4" : kTypes.at(accessor.components - 1));
  if (accessor.normalized) accessors_ += R"(,"normalized":true)";
  if (!accessor.bounded_values.empty()) accessors_ += bounds_json(accessor.bounded_values, accessor.components);
  accessors_ += '}';
  return accessor_count_++;
}

std::string AccessorTables::spliced_into(std::string document, const Json& buffer) const {
  document.erase(document.rfind('}'));
  if (!accessors_.empty()) document += R"(,"accessors":[)" + accessors_ + "]";
  if (!buffer.is_null()) document += fmt::format(R"(,"bufferViews":[{}],"buffers":[{}])", views_, buffer.dump());
  return document += "}";
}

}  // namespace paddock
