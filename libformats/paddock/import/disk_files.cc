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

void DiskFiles::add_file(const fs::path& path, std::uint64_t size, const fs::path* stand_in) {
  add_entry({{decode_name(path_text(path.filename()), code_page_)}, stand_in ? fs::file_size(*stand_in) : size});
  if (stand_in) contents_[paths_.size()] = *stand_in;
  paths_.push_back(path);
}

void DiskFiles::add(const fs::path& path, std::uint64_t size) {
  if (stand_ins_.replaced.empty() && stand_ins_.added.empty()) return add_file(path, size, nullptr);
  const std::string own_label = decode_name(path_text(path), code_page_);
  const auto replaced = stand_ins_.replaced.find(own_label);
  add_file(path, size, replaced == stand_ins_.replaced.end() ? nullptr : &replaced->second);
  for (auto [next, end] = stand_ins_.added.equal_range(own_label); next != end; ++next)
    add_file(path.parent_path() / to_path(next->second.first), 0, &next->second.second);
}

SourcePtr DiskFiles::open(std::size_t index) const {
  note_use(index);
  const auto content = contents_.find(index);
  return disk_source(content == contents_.end() ? paths_[index] : content->second, label(index));
}

}  // namespace paddock
