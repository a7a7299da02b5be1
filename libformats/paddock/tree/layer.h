#pragma once

#include <deque>
#include <map>
#include <mutex>

#include "paddock/tree/archive.h"

namespace paddock {

/// Files that are in no archive yet. Laid over a folder, they hide its files of the same paths.
class Layer final : public Archive {
 public:
  /// Above any of a game's own.
  static constexpr int kHeight = 100;

  Layer() : Archive("a mod") {}

  /// Before anything is read. `make` is called at most once, and gives `entry.size` bytes.
  void add(Entry entry, std::string label, std::function<Bytes()> make);
  void add(std::vector<std::string> path, std::string label, Bytes bytes);

  std::string label(std::size_t index) const override { return files_[index].label; }
  Bytes read(std::size_t index) const override;

 private:
  struct Content {
    std::string label;
    std::function<Bytes()> make;
    std::mutex mutex;
    std::optional<Bytes> bytes;
  };

  mutable std::deque<Content> files_;
};

/// By the FolderAddress::root that each is laid over.
using Layers = std::map<std::string, std::shared_ptr<Layer>>;

/// Names a folder in any tree of the same inputs.
struct FolderAddress {
  std::string root;  ///< A folder of the disk, or an archive that is opened by itself.
  std::vector<std::string> path;
};

}  // namespace paddock
