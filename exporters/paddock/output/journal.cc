#include "paddock/output/journal.h"

#include <cerrno>
#include <utility>

#include "paddock/base/error.h"
#include "paddock/base/text.h"
#include "paddock/output/safe_names.h"
#include "paddock/output/whole_file.h"

#ifdef _WIN32
#include <io.h>
#include <windows.h>
#else
#include <sys/file.h>
#endif

namespace paddock {
namespace {

/// Its lines are "hash size path".
constexpr std::string_view kJournalName = ".paddock-journal";

/// Fails only if another holds the lock, as some file systems have none. It lasts until the file is closed.
bool try_lock(std::FILE* file) {
#ifdef _WIN32
  // A byte far past the end, so that the lock does not bar reading.
  OVERLAPPED place{};
  place.OffsetHigh = 1;
  return LockFileEx(reinterpret_cast<HANDLE>(_get_osfhandle(fileno(file))),
                    LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place) ||
         GetLastError() != ERROR_LOCK_VIOLATION;
#else
  return flock(fileno(file), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
#endif
}

}  // namespace

Journal::Journal(fs::path root) : root_(std::move(root)) {
  make_folders(root_);
  const fs::path path = root_ / kJournalName;
  if (fs::is_symlink(path)) fs::remove(path);
  file_ = try_open_file(path, "ab");
  if (!file_)
    throw Error(path_text(root_), fmt::format("cannot write there: {}", std::generic_category().message(errno)));
  if (!try_lock(file_.get())) throw Error(path_text(root_), "another Paddock is writing to this folder");

  for (const std::string& line : split(as_text(read_file(path)), '\n')) {
    const std::vector<std::string> words = split(line, ' ');
    if (words.size() < 3) continue;
    const std::string listed = join(std::span(words).subspan(2), " ");
    if (!stays_inside(listed)) continue;
    left_behind_.push_back({listed, std::strtoull(words[1].c_str(), nullptr, 10), words[0]});
    std::error_code ignored;
    fs::remove(WholeFile::temporary_path(root_ / to_path(listed)), ignored);
  }
}

void Journal::add(const OutputRecord& record) {
  const std::string line = fmt::format("\n{} {} {}\n", record.hash, record.size, record.path);
  if (std::fputs(line.c_str(), file_.get()) < 0 || std::fflush(file_.get()) != 0) {
    throw Error(path_text(root_ / to_path(record.path)),
                fmt::format("cannot write: {}", std::generic_category().message(errno)));
  }
}

void Journal::discard() {
  file_.reset();
  fs::remove(root_ / kJournalName);
}

}  // namespace paddock
