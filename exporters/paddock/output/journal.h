#pragma once

#include "paddock/output/manifest.h"

namespace paddock {

/// Lists each file of an output folder just before it is written, so that a killed run's files are known to the next.
/// While it is open, no other run can write to the folder.
class Journal {
 public:
  /// Throws Error if the folder cannot be written to, or is in use.
  explicit Journal(fs::path root);

  /// What killed runs had listed. Their unfinished files have been removed.
  const std::vector<OutputRecord>& left_behind() const { return left_behind_; }
  void add(const OutputRecord& record);
  /// Once the manifest says all that it does.
  void discard();

 private:
  fs::path root_;
  FileHandle file_;
  std::vector<OutputRecord> left_behind_;
};

}  // namespace paddock
