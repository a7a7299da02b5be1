#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "paddock/io/source.h"

namespace paddock {

namespace fs = std::filesystem;

/// Paths travel as UTF-8 with `/`, on Windows too.
fs::path to_path(std::string_view utf8);
std::string path_text(const fs::path& path);

/// Whether `path`, which need not exist, is `folder` or lies below it.
bool lies_within(const fs::path& path, const fs::path& folder);

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using FileHandle = std::unique_ptr<std::FILE, FileCloser>;

/// As fopen: null on failure, with the reason in errno.
FileHandle try_open_file(const fs::path& path, const char* mode);

/// Opens the file anew for each read, so that thousands of archives hold no handles. `name` is for messages.
SourcePtr disk_source(const fs::path& path, std::string name);
Bytes read_file(const fs::path& path);

}  // namespace paddock
