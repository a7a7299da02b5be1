#pragma once

#include "paddock/base/bytes.h"

namespace paddock::pdkmod {

enum class Effort : std::uint8_t { estimate, best };

/// A Zstandard frame that has `base` for its prefix, as `zstd --patch-from` makes. `base` may be empty.
Bytes difference_from(ByteView base, ByteView content, Effort effort);

/// Throws Error, naming `file`, unless the result is sound and has exactly `size` bytes.
Bytes apply_difference(ByteView base, ByteView difference, std::uint64_t size, std::string_view file);

}  // namespace paddock::pdkmod
