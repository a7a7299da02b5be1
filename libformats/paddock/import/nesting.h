#pragma once

#include <map>
#include <memory>

#include "paddock/tree/folder.h"

namespace paddock {

/// Holds archives inside archives to their limits. Depth alone is not enough: entries may share their bytes, so each
/// level of a small file can multiply the one above it.
class Nesting {
 public:
  /// Throws Error if `file` may not be opened as an archive.
  void check(const File& file);
  void add(const File& file, const Archive& opened);

 private:
  /// What has been opened inside one outermost archive. All of it stays in memory.
  struct Totals {
    std::string outermost;
    std::size_t archives = 0;
    std::size_t entries = 0;
    std::uint64_t bytes = 0;
  };
  struct Place {
    std::size_t depth = 0;
    std::shared_ptr<Totals> totals;
  };

  const Place& place_of(const Archive& archive);

  std::map<const Archive*, Place> places_;
};

}  // namespace paddock
