#include "paddock/io/hash.h"

#include <fmt/ranges.h>
#include <libdeflate.h>
#include <xxhash.h>

extern "C" {
#include <md5.h>
#include <sha2.h>
}

#include <algorithm>
#include "paddock/io/source.h"

namespace paddock {
namespace {

/// `feed` hands each piece to its argument.
std::uint64_t hash_in_pieces(const auto& feed) {
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
  if (XXH3_64bits_reset(state.get()) != XXH_OK) throw std::bad_alloc();
  feed([&](ByteView piece) { XXH3_64bits_update(state.get(), piece.data(), piece.size()); });
  return XXH3_64bits_digest(state.get());
}

}  // namespace

std::uint64_t fast_hash(ByteView bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::uint64_t fast_hash_of_pieces(std::span<const ByteView> pieces) {
  return hash_in_pieces([&](const auto& take) { std::ranges::for_each(pieces, take); });
}

std::uint64_t fast_hash(const Source& source) {
  return hash_in_pieces([&](const auto& take) { source.stream(0, source.size(), take); });
}

std::uint64_t fast_hash(const Source& source, std::uint64_t offset, std::uint64_t size, std::uint64_t seed) {
  source.stream(offset, size, [&](ByteView part) { seed = fast_hash(part, seed); });
  return seed;
}

std::string hex_of(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

std::uint32_t adler0(ByteView bytes, std::uint32_t running) {
  // The library answers 1 for a null pointer.
  return bytes.empty() ? running : libdeflate_adler32(running, bytes.data(), bytes.size());
}

std::uint32_t crc32_of(ByteView bytes) { return libdeflate_crc32(0, bytes.data(), bytes.size()); }

std::array<std::uint8_t, 16> md5(ByteView bytes) {
  MD5_CTX state;
  MD5Init(&state);
  if (!bytes.empty()) MD5Update(&state, bytes.data(), bytes.size());
  std::array<std::uint8_t, 16> digest{};
  MD5Final(digest.data(), &state);
  return digest;
}

std::string sha256_hex(const Source& source) {
  SHA2_CTX state;
  SHA256Init(&state);
  source.stream(0, source.size(), [&](ByteView part) { SHA256Update(&state, part.data(), part.size()); });
  std::array<std::uint8_t, SHA256_DIGEST_LENGTH> digest{};
  SHA256Final(digest.data(), &state);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string sha256_hex(ByteView bytes) { return sha256_hex(*memory_source({}, to_bytes(bytes))); }

}  // namespace paddock
