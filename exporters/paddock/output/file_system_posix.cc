#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "paddock/output/file_system.h"

namespace paddock {

bool try_lock(std::FILE* file) { return flock(fileno(file), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK; }

// EINVAL comes from a file system that cannot sync at all.
bool sync_file(std::FILE* file) { return fsync(fileno(file)) == 0 || errno == EINVAL; }

void sync_folder(const fs::path& folder) {
  const int handle = open((folder / ".").c_str(), O_RDONLY | O_CLOEXEC);
  if (handle < 0) return;
  fsync(handle);
  close(handle);
}

bool is_link(const fs::path& path) {
  std::error_code error;
  return fs::is_symlink(path, error);
}

FileHandle try_create_file(const fs::path& path) { return try_open_file(path, "wbx"); }

}  // namespace paddock
