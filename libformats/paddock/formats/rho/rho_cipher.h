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

}  // namespace paddock::rho
