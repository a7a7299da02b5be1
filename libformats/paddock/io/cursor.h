#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "paddock/base/bytes.h"
#include "paddock/base/error.h"
#include "paddock/base/math.h"

namespace paddock {

static_assert(std::endian::native == std::endian::little, "readers and writers copy little-endian arrays as they are");

/// A view of part of a file, and the only place where readers' bounds are checked. Borrows the name and the bytes.
/// `what` names the field for the error message.
class Cursor {
 public:
  Cursor(std::string_view file, ByteView bytes, std::uint64_t offset = 0, std::endian order = std::endian::little)
      : file_(file), rest_(bytes), offset_(offset), swapped_(order != std::endian::native) {}

  std::string_view file() const { return file_; }
  std::uint64_t offset() const { return offset_; }
  std::size_t remaining() const { return rest_.size(); }
  bool at_end() const { return rest_.empty(); }
  ByteView rest() const { return rest_; }

  ByteView bytes(std::uint64_t size, std::string_view what) {
    if (size > rest_.size()) fail_short(size, what);
    const ByteView part = rest_.first(size);
    rest_ = rest_.subspan(size);
    offset_ += size;
    return part;
  }
  void skip(std::uint64_t size, std::string_view what) { bytes(size, what); }

  /// Splits off the next `size` bytes. Reads through the result cannot reach past them.
  Cursor take(std::uint64_t size, std::string_view what) {
    Cursor part = *this;
    part.rest_ = bytes(size, what);
    return part;
  }

  std::uint8_t u8(std::string_view what) { return number<std::uint8_t>(what); }
  std::uint16_t u16(std::string_view what) { return number<std::uint16_t>(what); }
  std::uint32_t u32(std::string_view what) { return number<std::uint32_t>(what); }
  std::int16_t i16(std::string_view what) { return number<std::int16_t>(what); }
  std::int32_t i32(std::string_view what) { return number<std::int32_t>(what); }
  float f32(std::string_view what) { return number<float>(what); }
  vec2 f32x2(std::string_view what) { return vec2{f32(what), f32(what)}; }
  vec3 f32x3(std::string_view what) { return vec3{f32(what), f32(what), f32(what)}; }

  /// A u32 count, refused unless that many items of at least `item_bytes` can follow.
  std::size_t count(std::size_t item_bytes, std::string_view what);

  /// `size` little-endian values, copied as they lie.
  template <class T>
  std::vector<T> array(std::uint64_t size, std::string_view what) {
    static_assert(std::is_trivially_copyable_v<T>);
    const ByteView source = bytes(size * sizeof(T), what);
    std::vector<T> values(size);
    if (size > 0) std::memcpy(static_cast<void*>(values.data()), source.data(), source.size());
    return values;
  }

  /// Reads `magic`, or fails saying that this is not `what`.
  void expect(std::string_view magic, std::string_view what);
  void expect_end(std::string_view what) const;

  [[noreturn]] void fail(std::string_view problem) const { throw FormatError(file_, offset_, problem); }

 private:
  template <class T>
  T number(std::string_view what) {
    std::array<std::uint8_t, sizeof(T)> raw;
    std::memcpy(raw.data(), bytes(sizeof(T), what).data(), sizeof(T));
    if (swapped_) std::ranges::reverse(raw);
    return std::bit_cast<T>(raw);
  }

  [[noreturn]] void fail_short(std::uint64_t size, std::string_view what) const;

  std::string_view file_;
  ByteView rest_;
  std::uint64_t offset_;
  bool swapped_;
};

inline bool starts_with(ByteView bytes, std::string_view magic) { return as_text(bytes).starts_with(magic); }

}  // namespace paddock
