#pragma once

#include "paddock/base/bytes.h"
#include "paddock/io/disk.h"

namespace paddock {

/// A file that appears under its name only when it is whole. Every method throws Error with the system's reason.
class WholeFile {
 public:
  explicit WholeFile(fs::path path);
  WholeFile(const WholeFile&) = delete;
  WholeFile& operator=(const WholeFile&) = delete;
  /// Removes what has been written, unless it was committed.
  ~WholeFile();

  void write(ByteView bytes);
  /// For a header that is known last.
  void overwrite_start(ByteView bytes);
  void commit();

  /// Where the bytes wait. A run that is killed leaves this behind, and the next one replaces it.
  static fs::path temporary_path(const fs::path& path);

 private:
  [[noreturn]] void fail(std::error_code cause) const;

  fs::path path_;
  fs::path temporary_;
  FileHandle file_;
  bool committed_ = false;
};

void write_whole_file(const fs::path& path, ByteView bytes);
void make_folders(const fs::path& path);

}  // namespace paddock
