#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <string_view>

#include "paddock/base/bytes.h"
#include "paddock/base/math.h"

namespace paddock {

/// The Cursor's counterpart.
class ByteWriter {
 public:
  explicit ByteWriter(std::endian order = std::endian::little) : swapped_(order != std::endian::native) {}

  void u8(std::size_t value) { out_.push_back(static_cast<std::uint8_t>(value)); }
  void u16(std::size_t value) { number(static_cast<std::uint16_t>(value)); }
  void u32(std::size_t value) { number(static_cast<std::uint32_t>(value)); }
  void f32(float value) { number(value); }
  void f32x2(vec2 v) {
    f32(v.x);
    f32(v.y);
  }
  void f32x3(vec3 v) {
    f32x2(v);
    f32(v.z);
  }
  void bytes(ByteView data) {
    const std::size_t start = out_.size();
    zeros(data.size());
    std::ranges::copy(data, out_.begin() + static_cast<std::ptrdiff_t>(start));
  }
  void text(std::string_view data) { bytes(text_bytes(data)); }
  void zeros(std::size_t count) { out_.resize(out_.size() + count); }
  void pad_to(std::size_t multiple) { zeros((multiple - out_.size() % multiple) % multiple); }

  /// Fills in a u32 that was not known when it was written.
  void patch_u32(std::size_t offset, std::size_t value) {
    std::ranges::copy(ordered(static_cast<std::uint32_t>(value)), out_.begin() + static_cast<std::ptrdiff_t>(offset));
  }

  std::size_t size() const { return out_.size(); }
  ByteView view() const { return out_; }
  Bytes take() { return std::move(out_); }

 private:
  template <class T>
  std::array<std::uint8_t, sizeof(T)> ordered(T value) const {
    auto raw = std::bit_cast<std::array<std::uint8_t, sizeof(T)>>(value);
    if (swapped_) std::ranges::reverse(raw);
    return raw;
  }
  template <class T>
  void number(T value) {
    bytes(ordered(value));
  }

  Bytes out_;
  bool swapped_;
};

}  // namespace paddock
