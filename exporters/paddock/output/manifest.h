#pragma once

#include <optional>
#include <string>
#include <vector>

#include "paddock/base/file_names.h"
#include "paddock/io/disk.h"

namespace paddock {

struct OutputRecord {
  std::string path;  ///< Within the output folder.
  std::uint64_t size = 0;
  std::string hash;
  std::string renamed_from;  ///< The name that it could not have; empty if it has its own.
};

struct SourceRecord {
  std::string kind;  ///< Empty for the item's own file; else what it was needed as, such as "texture".
  std::string name;
  std::string path;  ///< Empty if it was not found.
  std::string hash;
  std::string doubts;  ///< The warnings that the search for it gave.
};

/// One scene or entry, and what became of it.
struct ManifestItem {
  std::string command;
  std::string id;
  std::string settings;  ///< A hash of all else that shaped the outputs. Empty if they should be made again anyway.
  std::vector<SourceRecord> sources;
  std::vector<OutputRecord> outputs;
  std::vector<std::string> warnings;
  std::string summary;
};

struct Manifest {
  std::vector<ManifestItem> items;
  std::vector<std::string> failures;
};

/// Nothing if it is not a manifest. Paths that would lead out of its folder are dropped.
std::optional<Manifest> parse_manifest(ByteView bytes);
std::optional<Manifest> read_manifest(const fs::path& path);
void write_manifest(const fs::path& path, const Manifest& manifest);

}  // namespace paddock
