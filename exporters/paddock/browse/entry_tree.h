#pragma once

#include <unordered_map>

#include "paddock/browse/query.h"
#include "paddock/import/input.h"

namespace paddock {

/// A file, or a folder with all that lies below it.
struct TreeRow {
  std::string path;
  std::uint64_t size = 0;
  std::size_t files = 0;  ///< 0 for a file.
};

/// An input's entries, by the paths that `ls` shows. Any thread may ask.
class EntryTree {
 public:
  explicit EntryTree(const std::vector<ListedFile>& files);

  /// Throws Error if there is none.
  const ListedFile& at(const std::string& path) const;
  bool has(const std::string& path) const;
  /// Empty for a file that lies outside the input.
  std::string path_of(const File& file) const;

  /// What lies right in a folder, with the folders first. The top has an empty path.
  std::vector<TreeRow> rows_in(const std::string& folder) const;
  /// Those whose own name matches come first.
  std::vector<TreeRow> search(const Query& query) const;

 private:
  struct Item {
    std::string path, folded;
    ListedFile listed;
  };

  std::vector<Item>::const_iterator first_from(const std::string& path) const;

  std::vector<Item> items_;  ///< Sorted by path.
  std::unordered_map<const File*, const Item*> by_file_;
};

}  // namespace paddock
