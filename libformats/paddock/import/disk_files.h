#pragma once

#include <map>
#include <mutex>
#include <set>

#include "paddock/io/disk.h"
#include "paddock/io/encoding.h"
#include "paddock/tree/archive.h"

namespace paddock {

/// The files of the disk that a run has used. Any thread may call it.
class UsedFiles {
 public:
  void add(const fs::path& path);
  /// By whatever path or link it was reached.
  bool contains(const fs::path& path);

 private:
  std::mutex mutex_;
  std::set<fs::path> paths_;
  std::vector<const fs::path*> unresolved_;  ///< Most runs never ask, so links are followed only when one does.
  std::multimap<std::string, const fs::path*> by_real_name_;
};

/// Files of the disk, presented like any other archive.
class DiskFiles final : public Archive {
 public:
  DiskFiles(CodePage code_page, UsedFiles& used) : Archive({}), code_page_(std::move(code_page)), used_(used) {}

  void add(const fs::path& path, std::uint64_t size);

  std::string label(std::size_t index) const override { return decode_name(path_text(paths_[index]), code_page_); }
  SourcePtr open(std::size_t index) const override;
  Bytes read(std::size_t index) const override { return open(index)->read_all(); }
  std::uint64_t fingerprint(std::size_t index) const override { return fast_hash(*open(index)); }
  void note_use(std::size_t index) const override { used_.add(paths_[index]); }

 private:
  CodePage code_page_;
  UsedFiles& used_;
  std::vector<fs::path> paths_;
};

}  // namespace paddock
