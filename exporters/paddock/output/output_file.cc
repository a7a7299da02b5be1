#include "paddock/output/output_file.h"

#include "paddock/base/error.h"

namespace paddock {

bool FileKind::describes(const fs::path& path) const {
  constexpr std::size_t kHeadBytes = 64;
  std::error_code error;
  return fs::is_regular_file(path, error) && matches(disk_source(path, path_text(path))->read_up_to(0, kHeadBytes));
}

OutputFile::OutputFile(fs::path path, FileKind kind, Force force, Sources sources)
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
  const bool is_own = !fs::is_symlink(path_) && kind_.describes(path_);
  sources_.check_may_replace(path_, is_own);
  if (is_own || force_ == Force::on) return;
  throw Error(path_text(path_),
              fmt::format("it exists and is not {}{}", kind_.name,
                          force_ == Force::off ? "; --force replaces it" : ", so it is not replaced"));
}

void OutputFile::commit() {
  check_may_replace();
  file_.commit();
}

}  // namespace paddock
