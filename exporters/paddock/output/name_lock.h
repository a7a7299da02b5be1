#pragma once

#include "paddock/io/disk.h"

namespace paddock {

/// Keeps other runs from writing a file for as long as it lives.
class NameLock {
 public:
  /// Throws Error if another run has the name, or the folder cannot be written to.
  explicit NameLock(const fs::path& path);
  NameLock(const NameLock&) = delete;
  NameLock& operator=(const NameLock&) = delete;
  ~NameLock();

 private:
  fs::path path_;
  FileHandle file_;
};

}  // namespace paddock
