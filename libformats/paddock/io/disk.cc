#include "paddock/io/disk.h"

#include <cerrno>
#include <cstring>

#include "paddock/base/error.h"

namespace paddock {
namespace {

class DiskSource final : public Source {
 public:
  DiskSource(fs::path path, std::string name, std::uint64_t size)
      : Source(std::move(name), size), path_(std::move(path)) {}

 private:
  void fill(std::uint64_t offset, std::span<std::uint8_t> out) const override {
    const FileHandle file = try_open_file(path_, "rb");
    if (!file) throw Error(name(), fmt::format("cannot read: {}", std::generic_category().message(errno)));
    std::setvbuf(file.get(), nullptr, _IONBF, 0);
    if (fseeko(file.get(), static_cast<off_t>(offset), SEEK_SET) == 0 &&
        std::fread(out.data(), 1, out.size(), file.get()) == out.size()) {
      return;
    }
    const bool shrank = std::feof(file.get()) != 0;
    throw FormatError(name(), offset,
                      "cannot read: " + (shrank ? "the file has shrunk" : std::generic_category().message(errno)));
  }

  fs::path path_;
};

}  // namespace

fs::path to_path(std::string_view utf8) {
#ifdef _WIN32
  return std::u8string(utf8.begin(), utf8.end());
#else
  return utf8;
#endif
}

std::string path_text(const fs::path& path) {
#ifdef _WIN32
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
#else
  return path.native();
#endif
}

bool lies_within(const fs::path& path, const fs::path& folder) {
  std::error_code error;
  const auto real = [&](const fs::path& typed) { return fs::weakly_canonical(fs::absolute(typed, error), error); };
  const fs::path way = real(path).lexically_relative(real(folder));
  if (!way.empty() && *way.begin() != "..") return true;
  // A disk may ignore letter case, and Windows has junctions.
  for (fs::path above = real(path); above.has_relative_path(); above = above.parent_path()) {
    if (fs::equivalent(above, folder, error)) return true;
  }
  return false;
}

FileHandle try_open_file(const fs::path& path, const char* mode) {
#ifdef _WIN32
  return FileHandle(_wfopen(path.c_str(), fs::path(mode).c_str()));
#else
  return FileHandle(std::fopen(path.c_str(), mode));
#endif
}

SourcePtr disk_source(const fs::path& path, std::string name) {
  std::error_code error;
  const std::uint64_t size = fs::file_size(path, error);
  if (error) throw Error(name, fmt::format("cannot read: {}", error.message()));
  return std::make_shared<DiskSource>(path, std::move(name), size);
}

Bytes read_file(const fs::path& path) { return disk_source(path, path_text(path))->read_all(); }

}  // namespace paddock
