#pragma once

#include "paddock/output/name_lock.h"
#include "paddock/output/sources.h"
#include "paddock/output/whole_file.h"

namespace paddock {

/// A kind of file that a command may replace without being forced to.
struct FileKind {
  std::string_view name;                    ///< Such as "a pack".
  bool (*is_own)(const Source&) = nullptr;  ///< Whether Paddock wrote it as one.

  bool describes(const fs::path& path) const;
};

/// The one file that a command writes. It is to that file what an OutputFolder is to a folder.
class OutputFile {
 public:
  /// Throws Error if what is there may not be replaced, or another run is writing it.
  OutputFile(fs::path path, FileKind kind, bool force, Sources sources);

  void write(ByteView bytes) { file_.write(bytes); }
  void overwrite_start(ByteView bytes) { file_.overwrite_start(bytes); }
  /// Checks again, as the run may have come to read what is there.
  void commit();

 private:
  void check_may_replace() const;
  fs::path prepared_path() const;

  fs::path path_;
  FileKind kind_;
  bool force_;
  Sources sources_;
  NameLock lock_;
  WholeFile file_;
};

}  // namespace paddock
