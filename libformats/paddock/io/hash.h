#pragma once

#include <array>
#include <string>

#include "paddock/base/bytes.h"

namespace paddock {

/// XXH3, 64 bits.
std::uint64_t fast_hash(ByteView bytes, std::uint64_t seed = 0);
/// Equal to the hash of the pieces joined.
std::uint64_t fast_hash_of_pieces(std::span<const ByteView> pieces);
std::string hex_of(std::uint64_t hash);
/// Adler-32 started from 0. `running` continues an earlier result.
std::uint32_t adler0(ByteView bytes, std::uint32_t running = 0);

std::uint32_t crc32_of(ByteView bytes);
std::array<std::uint8_t, 16> md5(ByteView bytes);

class Source;
/// Equal to the hash of its bytes, however many they are.
std::uint64_t fast_hash(const Source& source);
/// Of a part, a piece at a time.
std::uint64_t fast_hash(const Source& source, std::uint64_t offset, std::uint64_t size, std::uint64_t seed);
std::string sha256_hex(const Source& source);
std::string sha256_hex(ByteView bytes);

}  // namespace paddock
