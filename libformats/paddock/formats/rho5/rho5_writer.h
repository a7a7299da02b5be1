#pragma once

#include "paddock/formats/rho5/rho5_layout.h"
#include "paddock/tree/archive.h"

namespace paddock::rho5 {

/// An entry of the part that is being rewritten.
struct StoredEntry {
  Bytes path;  ///< In UTF-16.
  Record record;
  std::uint64_t offset = 0;
};

/// Writes a part that has `entries`, with `changes`. `source` holds the entries, and is null if there are none.
void write_part(const Keys& keys, const Source* source, std::vector<StoredEntry> entries,
                std::span<const EntryChange> changes, const ArchiveSink& sink);

}  // namespace paddock::rho5
