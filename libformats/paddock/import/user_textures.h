#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "paddock/error.h"
#include "paddock/tree/folder.h"

namespace paddock {

/// The answer to a search for a file that a scene needs.
struct Found {
  const File* file = nullptr;         ///< Null if there is none.
  std::vector<std::string> warnings;  ///< Such as that the choice is a guess.
  std::vector<Error> failures;        ///< Damaged files that were passed over on the way.
};

/// The folders given with `--textures`, and what a run has made of them. Any thread may call all but add().
class UserTextures {
 public:
  void add(const Folder& folder) { folders_.push_back(&folder); }
  const std::vector<const Folder*>& folders() const { return folders_; }

  /// Makes one of their files the answer, and returns true, if it can be read. A bad one is noted in `found` instead,
  /// so that the search goes on to the game's own.
  bool offer(const File& file, Found& found);
  /// For a file that has been reported in another way.
  void excuse(const File& file);
  /// The loose pictures that no search has asked for.
  std::vector<const File*> unused() const;

 private:
  std::vector<const Folder*> folders_;
  mutable std::mutex mutex_;
  std::map<const File*, Found> tried_;
  std::set<const File*> excused_;
};

}  // namespace paddock
