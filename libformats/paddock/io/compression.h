#pragma once

#include "paddock/io/cursor.h"

namespace paddock {

enum class Framing : std::uint8_t { zlib, raw };

/// Inflates the stream at `in` to exactly `size` bytes and leaves `in` just after it. A size past the limit, or more
/// than the stream could hold, is refused before anything is allocated.
Bytes inflate_exactly(Cursor& in, std::uint64_t size, Framing framing);

Bytes deflate_bytes(ByteView bytes, Framing framing, int level = 9);

/// Fails at `in` if `size` is past the limit on decoded bytes.
void check_decoded_size(const Cursor& in, std::uint64_t size);

}  // namespace paddock
