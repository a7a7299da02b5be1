#pragma once

#include <set>
#include <string>

#include "paddock/base/bytes.h"
#include "paddock/io/disk.h"

namespace paddock {

/// A file that appears under its name only when it is whole. Every method throws Error with the system's reason.
class WholeFile {
 public:
  explicit WholeFile(fs::path path);
  WholeFile(const WholeFile&) = delete;
  WholeFile& operator=(const WholeFile&) = delete;
  /// Removes what has been written, unless it was published.
  ~WholeFile();

  void write(ByteView bytes);
  /// For a header that is known last.
  void overwrite_start(ByteView bytes);
  /// Puts the bytes on the disk, still under a temporary name that no other run has.
  void finish();
  const fs::path& path() const { return path_; }
  /// Where a finished file can be read back.
  const fs::path& temporary() const { return temporary_; }
  /// Gives a finished file its name.
  void publish();
  void commit();

  /// Removes what killed runs left of the files in `folder` that are called `names`.
  static void remove_abandoned(const fs::path& folder, const std::set<std::string>& names);

 private:
  [[noreturn]] void fail(std::error_code cause) const;

  fs::path path_;
  fs::path temporary_;
  FileHandle file_;
  bool published_ = false;
};

void write_whole_file(const fs::path& path, ByteView bytes);
void make_folders(const fs::path& path);

}  // namespace paddock
