#include "paddock/formats/rho5/rho5_cipher.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace paddock::rho5 {
namespace {

constexpr std::uint32_t kSnowField = 0x1A9;
constexpr std::uint32_t kAesField = 0x11B;

constexpr std::uint32_t doubled(std::uint32_t byte, int times, std::uint32_t field) {
  for (; times > 0; --times) byte = byte << 1 ^ (byte & 0x80 ? field : 0);
  return byte;
}

struct Tables {
  std::array<std::uint32_t, 256> mul, div, mix;
};

constexpr Tables make_tables() {
  // Powers of 3 run through the AES field, which gives each byte's inverse and from that the S-box.
  std::array<std::uint8_t, 255> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] ^ doubled(powers[i - 1], 1, kAesField);
  std::array<std::uint8_t, 256> inverse{};
  for (std::size_t i = 0; i < powers.size(); ++i) inverse[powers[i]] = powers[(255 - i) % 255];

  Tables tables{};
  for (std::uint32_t b = 0; b < 256; ++b) {
    const std::uint8_t i = inverse[b];
    const std::uint32_t s = i ^ std::rotl(i, 1) ^ std::rotl(i, 2) ^ std::rotl(i, 3) ^ std::rotl(i, 4) ^ 0x63;
    const std::uint32_t twice = doubled(s, 1, kAesField);
    tables.mix[b] = (twice ^ s) << 24 | s << 16 | s << 8 | twice;
    // Doubling is linear, so only single bits need working out.
    if (const std::uint32_t others = b & (b - 1); others != 0) {
      tables.mul[b] = tables.mul[others] ^ tables.mul[b ^ others];
      tables.div[b] = tables.div[others] ^ tables.div[b ^ others];
      continue;
    }
    for (const int times : {23, 245, 48, 239}) tables.mul[b] = tables.mul[b] << 8 | doubled(b, times, kSnowField);
    for (const int times : {16, 39, 6, 64}) tables.div[b] = tables.div[b] << 8 | doubled(b, times, kSnowField);
  }
  return tables;
}

constexpr Tables kTables = make_tables();

}  // namespace

Snow::Snow(const Key& key) {
  for (std::size_t word = 0; word < 4; ++word) {
    std::uint32_t packed = 0;
    for (const std::uint8_t byte : std::span(key).subspan(word * 4, 4)) {
      packed = packed << 8 | (byte >= 0x80 ? 0xFFFFFF00 : 0) | byte;
    }
    ring_[7 - word] = ring_[15 - word] = packed;
    ring_[3 - word] = ring_[11 - word] = ~packed;
  }
  for (int i = 0; i < 32; ++i) step((r1_ + cell(15)) ^ r2_);
}

void Snow::step(std::uint32_t input) {
  const std::uint32_t s0 = cell(0);
  const std::uint32_t s11 = cell(11);
  const std::uint32_t r1 = r1_;
  r1_ = r2_ + cell(5);
  r2_ = kTables.mix[r1 & 0xFF] ^ std::rotl(kTables.mix[r1 >> 8 & 0xFF], 8) ^
        std::rotl(kTables.mix[r1 >> 16 & 0xFF], 16) ^ std::rotl(kTables.mix[r1 >> 24], 24);
  cell(0) = s0 << 8 ^ kTables.mul[s0 >> 24] ^ cell(2) ^ s11 >> 8 ^ kTables.div[s11 & 0xFF] ^ input;
  ++first_;
}

std::uint32_t Snow::next_word() {
  step(0);
  return (r1_ + cell(15)) ^ r2_ ^ cell(0);
}

void Snow::add_stream(std::span<std::uint8_t> bytes, std::uint32_t factor) {
  const auto add = [&](std::size_t size) {
    std::uint32_t word = 0;
    std::memcpy(&word, bytes.data(), size);
    word += factor * next_word();
    std::memcpy(bytes.data(), &word, size);
    bytes = bytes.subspan(size);
  };
  while (bytes.size() >= 4) add(4);
  if (!bytes.empty()) add(bytes.size());
}

}  // namespace paddock::rho5
