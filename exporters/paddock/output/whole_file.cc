#include "paddock/output/whole_file.h"

#include <cerrno>

#include "paddock/base/error.h"

namespace paddock {
namespace {

std::error_code last_error() { return {errno, std::generic_category()}; }

}  // namespace

fs::path WholeFile::temporary_path(const fs::path& path) {
  return path.parent_path() / to_path(".paddock-" + path_text(path.filename()) + ".part");
}

WholeFile::WholeFile(fs::path path) : path_(std::move(path)), temporary_(temporary_path(path_)) {
  // Removing first means that a link left under this name is never written through.
  std::error_code ignored;
  fs::remove(temporary_, ignored);
  file_ = try_open_file(temporary_, "wb");
  if (!file_) fail(last_error());
}

WholeFile::~WholeFile() {
  if (committed_) return;
  file_.reset();
  std::error_code ignored;
  fs::remove(temporary_, ignored);
}

void WholeFile::write(ByteView bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) fail(last_error());
}

void WholeFile::overwrite_start(ByteView bytes) {
  if (std::fseek(file_.get(), 0, SEEK_SET) != 0) fail(last_error());
  write(bytes);
}

void WholeFile::commit() {
  if (std::fclose(file_.release()) != 0) fail(last_error());
  std::error_code error;
  fs::rename(temporary_, path_, error);
  if (error) fail(error);
  committed_ = true;
}

void WholeFile::fail(std::error_code cause) const {
  throw Error(path_text(path_), fmt::format("cannot write: {}", cause.message()));
}

void write_whole_file(const fs::path& path, ByteView bytes) {
  WholeFile file(path);
  file.write(bytes);
  file.commit();
}

void make_folders(const fs::path& path) {
  std::error_code error;
  if (!path.empty()) fs::create_directories(path, error);
  if (error) throw Error(path_text(path), fmt::format("cannot make the folder: {}", error.message()));
}

}  // namespace paddock
