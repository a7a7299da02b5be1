#include "paddock/output/output_file.h"

#include "paddock/base/error.h"
#include "paddock/output/file_system.h"

namespace paddock {

bool FileKind::describes(const fs::path& path) const {
  std::error_code error;
  return fs::is_regular_file(path, error) && is_own(*disk_source(path, path_text(path)));
}

OutputFile::OutputFile(fs::path path, FileKind kind, bool force, Sources sources)
    : path_(std::move(path)),
      kind_(kind),
      force_(force),
      sources_(std::move(sources)),
      lock_(prepared_path()),
      file_(path_) {
  WholeFile::remove_abandoned(path_.parent_path(), {path_text(path_.filename())});
}

fs::path OutputFile::prepared_path() const {
  check_may_replace();
  make_folders(path_.parent_path());
  return path_;
}

void OutputFile::check_may_replace() const {
  if (!fs::exists(fs::symlink_status(path_))) return;
  const bool is_own = !is_link(path_) && kind_.describes(path_);
  sources_.check_may_replace(path_, is_own);
  if (is_own || force_) return;
  throw Error(path_text(path_),
              fmt::format("it exists and is not {} that Paddock wrote; --force replaces it", kind_.name));
}

// The check is made again, as a file may have appeared there during a long run.
void OutputFile::commit() {
  check_may_replace();
  file_.commit();
}

}  // namespace paddock
