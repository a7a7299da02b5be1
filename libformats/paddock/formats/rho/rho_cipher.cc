#include "paddock/formats/rho/rho_cipher.h"

#include <array>
#include <bit>

#include "paddock/io/encoding.h"

namespace paddock::rho {
namespace {

constexpr std::array<std::uint32_t, 1024> kChainTable{
#include "paddock/formats/rho/rho_table.inc"
};

}  // namespace

std::uint32_t name_hash(std::string_view name) { return adler0(to_utf16le(name)); }

void apply_pad(std::span<std::uint8_t> bytes, std::uint32_t key) {
  std::array<std::uint32_t, 16> words{};
  for (std::uint32_t i = 0; i < words.size(); ++i) words[i] = (key ^ kPadConstant) + i * kPadConstant;
  const auto pad = std::bit_cast<std::array<std::uint8_t, 64>>(words);
  // Whole pads first: a loop of fixed length is one that compilers vectorise.
  for (; bytes.size() >= pad.size(); bytes = bytes.subspan(pad.size())) {
    for (std::size_t i = 0; i < pad.size(); ++i) bytes[i] ^= pad[i];
  }
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] ^= pad[i];
}

void apply_second_pad(std::span<std::uint8_t> bytes, std::uint32_t key) {
  std::array<std::uint32_t, 32> words{key ^ 0x3746CA8F};
  for (std::size_t i = 1; i < words.size(); ++i)
    words[i] = i < 16 ? words[i - 1] + 0x27BB27AC : words[i - 1] * 0x29CF2A4D;
  const auto pad = std::bit_cast<std::array<std::uint8_t, 128>>(words);
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] ^= pad[i % pad.size()];
}

std::uint32_t chain_vector(std::uint32_t key) {
  return kChainTable[key & 0xFF] ^ kChainTable[256 + (key >> 8 & 0xFF)] ^ kChainTable[512 + (key >> 16 & 0xFF)] ^
         kChainTable[768 + (key >> 24)];
}

void chain_decrypt(std::span<std::uint32_t> words, std::uint32_t key) {
  std::uint32_t sum = 0;
  for (std::uint32_t& word : words) {
    word ^= chain_vector(key++) ^ sum;
    sum += word;
  }
}

void chain_encrypt(std::span<std::uint32_t> words, std::uint32_t key) {
  std::uint32_t sum = 0;
  for (std::uint32_t& word : words) {
    const std::uint32_t plain = word;
    word ^= chain_vector(key++) ^ sum;
    sum += plain;
  }
}

}  // namespace paddock::rho
