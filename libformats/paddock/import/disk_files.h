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

/// Files that are read in place of a game's own, so that it can be seen as it will be once they are copied over it.
struct StandIns {
  std::map<std::string, fs::path> replaced;  ///< By the label of the game's file.
  /// By the label of a file that each is to lie beside: its name, and where it is now.
  std::multimap<std::string, std::pair<std::string, fs::path>> added;
};

/// Files of the disk, presented like any other archive.
class DiskFiles final : public Archive {
 public:
  DiskFiles(CodePage code_page, UsedFiles& used, const StandIns& stand_ins)
      : Archive({}), code_page_(std::move(code_page)), used_(used), stand_ins_(stand_ins) {}

  void add(const fs::path& path, std::uint64_t size);

  std::string label(std::size_t index) const override { return decode_name(path_text(paths_[index]), code_page_); }
  SourcePtr open(std::size_t index) const override;
  Bytes read(std::size_t index) const override { return open(index)->read_all(); }
  std::uint64_t fingerprint(std::size_t index) const override { return fast_hash(*open(index)); }
  void note_use(std::size_t index) const override { used_.add(paths_[index]); }

 private:
  void add_file(const fs::path& path, std::uint64_t size, const fs::path* stand_in);

  CodePage code_page_;
  UsedFiles& used_;
  const StandIns& stand_ins_;
  std::vector<fs::path> paths_;
  std::map<std::size_t, fs::path> contents_;  ///< Of those that have a stand-in.
};

}  // namespace paddock
