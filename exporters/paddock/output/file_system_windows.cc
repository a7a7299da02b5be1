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

// MinGW's std::filesystem knows no links. Other reparse points, such as the files of a cloud drive, lead nowhere else.
bool is_link(const fs::path& path) {
  WIN32_FIND_DATAW found{};
  auto* const search = FindFirstFileW(fs::path(path).make_preferred().c_str(), &found);
  if (search == INVALID_HANDLE_VALUE) return false;
  FindClose(search);
  return (found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
         IsReparseTagNameSurrogate(found.dwReserved0) != 0;
}

FileHandle try_create_file(const fs::path& path) {
  const int handle = _wopen(path.c_str(), _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
  return FileHandle(handle < 0 ? nullptr : _fdopen(handle, "wb"));
}

}  // namespace paddock
