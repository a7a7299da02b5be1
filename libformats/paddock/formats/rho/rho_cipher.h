#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "paddock/base/bytes.h"
#include "paddock/io/hash.h"

/// The ciphers and keys of docs/formats/rho.md.
namespace paddock::rho {

/// Of the name's UTF-16LE bytes, in its own letter case.
std::uint32_t name_hash(std::string_view name);

constexpr std::uint32_t kPadConstant = 0x8473FBC1;
/// Encrypts or decrypts.
void apply_pad(std::span<std::uint8_t> bytes, std::uint32_t key);

/// The cipher of block flag 8.
void apply_second_pad(std::span<std::uint8_t> bytes, std::uint32_t key);

/// V(key) of the chain cipher.
std::uint32_t chain_vector(std::uint32_t key);
void chain_decrypt(std::span<std::uint32_t> words, std::uint32_t key);
void chain_encrypt(std::span<std::uint32_t> words, std::uint32_t key);

inline std::uint32_t archive_key(std::string_view archive_stem) { return name_hash(archive_stem) + 0x59118A9B; }
inline std::uint32_t directory_key(std::uint32_t archive) { return archive + 0x2593A9F1; }
inline std::uint32_t file_key(std::uint32_t archive, std::uint32_t stem_hash, std::uint32_t extension) {
  return archive + 0x8A9219AC + stem_hash + extension;
}

}  // namespace paddock::rho
