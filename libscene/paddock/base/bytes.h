#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace paddock {

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

/// A file in memory, on its way into an archive or a folder.
struct NamedBytes {
  std::string path;
  Bytes bytes;
};

inline std::string_view as_text(ByteView bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

inline ByteView text_bytes(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

/// The memory of a contiguous range of plain values.
template <class Range>
ByteView raw_bytes(const Range& values) {
  return {reinterpret_cast<const std::uint8_t*>(std::data(values)), std::size(values) * sizeof(*std::data(values))};
}

inline Bytes to_bytes(ByteView bytes) { return {bytes.begin(), bytes.end()}; }
inline Bytes to_bytes(std::string_view text) { return {text.begin(), text.end()}; }

}  // namespace paddock
