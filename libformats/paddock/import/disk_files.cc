#include "paddock/import/disk_files.h"

#include <algorithm>

#include "paddock/base/text.h"

namespace paddock {
namespace {

std::string real_name(const fs::path& path) {
  std::error_code error;
  return fold_case(path_text((fs::is_symlink(path, error) ? fs::canonical(path, error) : path).filename()));
}

}  // namespace

void UsedFiles::add(const fs::path& path) {
  const std::lock_guard lock(mutex_);
  if (const auto [place, is_new] = paths_.insert(path); is_new) unresolved_.push_back(&*place);
}

bool UsedFiles::contains(const fs::path& path) {
  const std::lock_guard lock(mutex_);
  for (const fs::path* used : unresolved_) by_real_name_.emplace(real_name(*used), used);
  unresolved_.clear();
  const auto [first, last] = by_real_name_.equal_range(real_name(path));
  std::error_code error;
  // Replacing a link harms only a run that reads through it.
  const bool is_link = fs::is_symlink(path, error);
  return std::any_of(first, last, [&](const auto& used) {
    return fs::equivalent(*used.second, path, error) && (!is_link || fs::is_symlink(*used.second, error));
  });
}

void DiskFiles::add(const fs::path& path, std::uint64_t size) {
  add_entry({{decode_name(path_text(path.filename()), code_page_)}, size});
  paths_.push_back(path);
}

SourcePtr DiskFiles::open(std::size_t index) const {
  note_use(index);
  return disk_source(paths_[index], label(index));
}

}  // namespace paddock
