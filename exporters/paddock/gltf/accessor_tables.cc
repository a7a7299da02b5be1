#include "paddock/gltf/accessor_tables.h"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <charconv>

namespace paddock {
namespace {

void append_number(std::string& json, auto number, std::string_view after) {
  std::array<char, 32> digits{};
  json.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr).append(after);
}

template <std::size_t kComponents>
void write_bounds(std::span<const float> values, std::string& json) {
  std::array<float, kComponents> low{};
  std::copy_n(values.begin(), kComponents, low.begin());
  std::array<float, kComponents> high = low;
  for (std::size_t i = 0; i < values.size(); i += kComponents) {
#pragma GCC unroll 4
    for (std::size_t c = 0; c < kComponents; ++c) {
      low[c] = std::min(low[c], values[i + c]);
      high[c] = std::max(high[c], values[i + c]);
    }
  }
  for (const auto* bound : {&low, &high}) {
    json += bound == &low ? R"(,"min":[)" : R"(,"max":[)";
    // As doubles, so that a reader that parses them as such gets the floats' exact values.
    for (const double part : *bound) append_number(json, part, ",");
    json.back() = ']';
  }
}

}  // namespace

int AccessorTables::add_view(std::size_t offset, std::size_t size, int target) {
  views_.append(views_.empty() ? "" : ",").append(R"({"buffer":0,"byteLength":)");
  append_number(views_, size, R"(,"byteOffset":)");
  append_number(views_, offset, target == 0 ? "}" : R"(,"target":)");
  if (target != 0) append_number(views_, target, "}");
  return view_count_++;
}

int AccessorTables::add_accessor(const Accessor& accessor) {
  constexpr std::array<std::string_view, 4> kTypes{"SCALAR", "VEC2", "VEC3", "VEC4"};
  constexpr std::array kBoundsWriters{write_bounds<1>, write_bounds<2>, write_bounds<3>, write_bounds<4>};
  accessors_.append(accessors_.empty() ? "" : ",").append(R"({"bufferView":)");
  append_number(accessors_, accessor.view, R"(,"componentType":)");
  append_number(accessors_, accessor.component_type, R"(,"count":)");
  append_number(accessors_, accessor.count, R"(,"type":")");
  accessors_.append(accessor.components == 16 ? "MAT4" : kTypes.at(accessor.components - 1)).append(1, '"');
  if (accessor.normalized) accessors_ += R"(,"normalized":true)";
  if (!accessor.bounded_values.empty()) kBoundsWriters.at(accessor.components - 1)(accessor.bounded_values, accessors_);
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
