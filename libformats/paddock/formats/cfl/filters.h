#pragma once

#include <optional>

#include "paddock/io/cursor.h"

namespace paddock::cfl {

constexpr std::uint32_t kZlib = 0x01;
constexpr std::uint32_t kLzma = 0x04;

/// Undoes the cipher, compressor and preprocessor that `flags` name. The result must have `size` bytes; only LZMA with
/// an end marker can do without a size. Fails, naming the filter, if it is one for which no layout is known.
Bytes decode_block(Cursor payload, std::uint32_t flags, std::optional<std::uint32_t> size);

/// `flags` without the filters that encode_block() lacks. Every reader of the format knows what is left.
std::uint32_t writable_flags(std::uint32_t flags);
Bytes encode_block(ByteView plain, std::uint32_t flags);

}  // namespace paddock::cfl
