#pragma once

#include "paddock/io/cursor.h"

namespace paddock {

enum class Framing : std::uint8_t { zlib, raw };

/// Inflates the stream at `in` to exactly `size` bytes and leaves `in` just after it. A size past the limit, or more
/// than the stream could hold, is refused before anything is allocated.
Bytes inflate_exactly(Cursor& in, std::uint64_t size, Framing framing);

/// The very bytes that zlib makes, as the games' own tools did.
Bytes deflate_bytes(ByteView bytes, Framing framing, int level = 9);

/// A zlib stream for Paddock's own files, in less time than zlib takes for one as small. Levels run from 1 to 12.
Bytes deflate_tightly(ByteView bytes, int level);

/// A zlib stream in the least time. Its bytes, but not its contents, depend on the processor.
Bytes deflate_quickly(ByteView bytes);

/// Fails at `in` if `size` is past the limit on decoded bytes.
void check_decoded_size(const Cursor& in, std::uint64_t size);

}  // namespace paddock
