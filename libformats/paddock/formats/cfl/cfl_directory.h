#pragma once

#include <optional>

#include "paddock/error.h"
#include "paddock/tree/archive.h"

namespace paddock::cfl {

constexpr std::uint32_t kHeaderBytes = 12;

struct Record {
  std::string name;
  std::uint32_t size = 0;
  std::uint64_t block = 0;  ///< From the start of the file.
  std::uint32_t flags = 0;
  std::optional<Error> damage;  ///< Set where it stands in for a whole archive that could not be read.
};

struct Directory {
  std::uint64_t base = 0;
  std::uint64_t end = 0;
  bool has_hashes = false;
  std::uint32_t flags = 0;
  std::vector<Record> records;
  std::optional<Error> damage;  ///< Why it could not be read, if so.
};

/// Writes an archive that has `directory`, with `changes`, after whatever comes before it in `source`. That is null if
/// the directory is empty.
void write_archive(const Source* source, Directory directory, std::span<const EntryChange> changes,
                   const ArchiveSink& sink);

}  // namespace paddock::cfl
