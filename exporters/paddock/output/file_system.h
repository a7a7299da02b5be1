#pragma once

#include <cstdio>

#include "paddock/io/disk.h"

namespace paddock {

/// Fails only if another holds the lock, as some file systems have none. It lasts until the file is closed.
bool try_lock(std::FILE* file);
/// Returns once what has been flushed is on the disk; false, with the reason in errno, if it cannot be.
bool sync_file(std::FILE* file);
/// Makes the renames in a folder last, where the system has a way to.
void sync_folder(const fs::path& folder);
/// A symbolic link, or on Windows a junction or a mount point.
bool is_link(const fs::path& path);

/// As fopen for writing, but it fails if the name is taken, even by a link.
FileHandle try_create_file(const fs::path& path);

}  // namespace paddock
