#include "paddock/output/whole_file.h"

#include <atomic>
#include <cerrno>
#include <random>

#include "paddock/base/error.h"
#include "paddock/base/file_names.h"
#include "paddock/base/text.h"
#include "paddock/output/file_system.h"

namespace paddock {
namespace {

std::error_code last_error() { return {errno, std::generic_category()}; }

// A temporary file is called .paddock-NAME.TOKEN.part.
constexpr std::string_view kTemporaryStart = ".paddock-";
constexpr std::string_view kTemporaryEnd = ".part";
/// With a token, a longer name would not fit in a folder.
constexpr std::size_t kLongestTemporaryName = 220;

std::string name_in_temporary(std::string name) {
  while (name.size() > kLongestTemporaryName || (name.size() > kLongestTemporaryName - 4 && !is_utf8(name)))
    name.pop_back();
  return name;
}

fs::path temporary_for(const fs::path& path) {
  static std::atomic<std::uint64_t> token = std::uint64_t{std::random_device()()} << 32;
  return path.parent_path() /
         to_path(fmt::format("{}{}.{:016x}{}", kTemporaryStart, name_in_temporary(path_text(path.filename())), token++,
                             kTemporaryEnd));
}

}  // namespace

void WholeFile::remove_abandoned(const fs::path& folder, const std::set<std::string>& names) {
  std::set<std::string, std::less<>> wanted;
  for (const std::string& name : names) wanted.insert(name_in_temporary(name));

  std::error_code error;
  for (fs::directory_iterator next(folder / ".", error); !error && next != fs::directory_iterator();
       next.increment(error)) {
    const std::string name = path_text(next->path().filename());
    if (!name.starts_with(kTemporaryStart) || !name.ends_with(kTemporaryEnd)) continue;
    const std::string_view middle = stem_of(name).substr(kTemporaryStart.size());
    // The first release put no token in the name.
    if (!wanted.contains(stem_of(middle)) && !wanted.contains(middle)) continue;
    std::error_code ignored;
    FileHandle file = next->is_regular_file(ignored) ? try_open_file(next->path(), "rb") : nullptr;
    if (file && !try_lock(file.get())) continue;
    file.reset();
    fs::remove(next->path(), ignored);
  }
}

WholeFile::WholeFile(fs::path path)
    : path_(std::move(path)), temporary_(temporary_for(path_)), file_(try_create_file(temporary_)) {
  if (!file_) fail(last_error());
  try_lock(file_.get());
}

WholeFile::~WholeFile() {
  if (published_) return;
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

void WholeFile::finish() {
  if (std::fflush(file_.get()) != 0 || !sync_file(file_.get()) || std::fclose(file_.release()) != 0) fail(last_error());
}

void WholeFile::publish() {
  std::error_code error;
  fs::rename(temporary_, path_, error);
  if (error) fail(error);
  published_ = true;
}

void WholeFile::commit() {
  finish();
  publish();
  sync_folder(path_.parent_path());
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
