#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#include <windows.h>

#include "paddock/output/file_system.h"

namespace paddock {

bool try_lock(std::FILE* file) {
  // A byte far past the end, so that the lock does not bar reading.
  OVERLAPPED place{};
  place.OffsetHigh = 0x10000;
  auto* const handle = reinterpret_cast<HANDLE>(_get_osfhandle(fileno(file)));
  return LockFileEx(handle, LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place) != 0 ||
         GetLastError() != ERROR_LOCK_VIOLATION;
}

bool sync_file(std::FILE* file) { return _commit(fileno(file)) == 0; }

// NTFS journals renames by itself.
void sync_folder(const fs::path& /*folder*/) {}

FileHandle try_create_file(const fs::path& path) {
  const int handle = _wopen(path.c_str(), _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
  return FileHandle(handle < 0 ? nullptr : _fdopen(handle, "wb"));
}

}  // namespace paddock
