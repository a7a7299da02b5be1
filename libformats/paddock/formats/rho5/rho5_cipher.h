#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace paddock::rho5 {

/// SNOW 2.0 with a zero IV, and RHO5's two changes: key bytes are sign-extended, and the stream is added, not XORed.
class Snow {
 public:
  using Key = std::array<std::uint8_t, 16>;

  explicit Snow(const Key& key);

  std::uint32_t next_word();
  /// These continue the stream, so only the last part given may have a length that is not a multiple of four.
  void decrypt(std::span<std::uint8_t> bytes) { add_stream(bytes, 0xFFFFFFFF); }
  void encrypt(std::span<std::uint8_t> bytes) { add_stream(bytes, 1); }

 private:
  std::uint32_t& cell(std::uint32_t i) { return ring_[(first_ + i) % ring_.size()]; }
  void step(std::uint32_t input);
  void add_stream(std::span<std::uint8_t> bytes, std::uint32_t factor);

  std::array<std::uint32_t, 16> ring_{};
  std::uint32_t first_ = 0;
  std::uint32_t r1_ = 0;
  std::uint32_t r2_ = 0;
};

}  // namespace paddock::rho5
