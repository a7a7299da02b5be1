#include "paddock/output/name_lock.h"

#include <cerrno>

#include "paddock/base/error.h"
#include "paddock/base/text.h"
#include "paddock/io/hash.h"
#include "paddock/output/file_system.h"

namespace paddock {

NameLock::NameLock(const fs::path& path)
    : path_(path.parent_path() /
            fmt::format(".paddock-{}.lock", hex_of(fast_hash(text_bytes(fold_case(path_text(path.filename()))))))) {
  if (is_link(path_)) fs::remove(path_);
  file_ = try_open_file(path_, "ab");
  if (!file_) throw Error(path_text(path), fmt::format("cannot write: {}", std::generic_category().message(errno)));
  if (!try_lock(file_.get())) throw Error(path_text(path), "another Paddock is writing this file");
}

NameLock::~NameLock() {
  // Removing it while it is held leaves no gap for another run, but Windows allows that only afterwards.
  std::error_code error;
  fs::remove(path_, error);
  file_.reset();
  if (error) fs::remove(path_, error);
}

}  // namespace paddock
