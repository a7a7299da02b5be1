#pragma once

#include <functional>

#include "paddock/formats/rho/rho_layout.h"
#include "paddock/io/cursor.h"
#include "paddock/tree/archive.h"

namespace paddock::rho {

/// A directory block's content. Names stay in UTF-16, since keys are made from their bytes.
struct Directory {
  struct Subdirectory {
    Bytes name;
    std::uint32_t id = 0;
  };
  struct File {
    Bytes stem;
    std::uint32_t extension = 0, mode = 0, block_id = 0, size = 0;
  };
  std::vector<Subdirectory> subdirectories;
  std::vector<File> files;
};

Directory read_directory(Cursor in);
Bytes write_directory(const Directory& directory);

/// All of an archive but its data.
struct Index {
  const Version* version = nullptr;
  std::uint32_t key = 0;
  Bytes preamble;  ///< What comes before the header.
  Header header{};
  std::vector<Block> blocks;
};

/// The archive that a new one is a changed copy of.
struct OldArchive {
  const Source& source;
  std::uint32_t key = 0;
  std::function<Directory(std::uint32_t id)> directory_of;
  /// A block of the file that has this index, decoded.
  std::function<Bytes(std::size_t file, const Block&)> plain_block;
};

/// Writes an archive that has `index`, with `changes`. Their indexes count files as a walk meets them that takes a
/// directory's subdirectories first. `old` holds the blocks, and is null if there are none.
void write_archive(const Index& index, const OldArchive* old, std::span<const EntryChange> changes, int level,
                   const ArchiveSink& sink);

}  // namespace paddock::rho
