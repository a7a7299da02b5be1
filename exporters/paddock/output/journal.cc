#include "paddock/output/journal.h"

#include <array>
#include <cerrno>
#include <map>
#include <utility>

#include "paddock/base/error.h"
#include "paddock/base/text.h"
#include "paddock/output/file_system.h"
#include "paddock/output/safe_names.h"
#include "paddock/output/whole_file.h"

namespace paddock {
namespace {

/// Its lines are "hash size path".
constexpr std::string_view kJournalName = ".paddock-journal";

/// Through the handle that holds the lock, since on a network share that lock bars every other. It ends at the file's
/// end, ready for writing.
std::string text_in(std::FILE* file) {
  std::string text;
  std::array<char, 4096> piece{};
  std::rewind(file);
  while (const std::size_t size = std::fread(piece.data(), 1, piece.size(), file)) text.append(piece.data(), size);
  std::fseek(file, 0, SEEK_END);
  return text;
}

}  // namespace

Journal::Journal(fs::path root) : root_(std::move(root)) {
  make_folders(root_);
  const fs::path path = root_ / kJournalName;
  if (is_link(path)) fs::remove(path);
  file_ = try_open_file(path, "a+b");
  if (!file_)
    throw Error(path_text(root_), fmt::format("cannot write there: {}", std::generic_category().message(errno)));
  if (!try_lock(file_.get())) throw Error(path_text(root_), "another Paddock is writing to this folder");

  std::map<fs::path, std::set<std::string>> names_by_folder;
  for (const std::string& line : split(text_in(file_.get()), '\n')) {
    const std::vector<std::string> words = split(line, ' ');
    if (words.size() < 3) continue;
    const std::string listed = join(std::span(words).subspan(2), " ");
    if (!stays_inside(listed)) continue;
    left_behind_.push_back({listed, std::strtoull(words[1].c_str(), nullptr, 10), words[0]});
    const fs::path file = root_ / to_path(listed);
    names_by_folder[file.parent_path()].insert(path_text(file.filename()));
  }
  names_by_folder[root_].emplace(kManifestName);
  for (const auto& [folder, names] : names_by_folder) WholeFile::remove_abandoned(folder, names);
}

void Journal::add(const OutputRecord& record) {
  const std::string line = fmt::format("\n{} {} {}\n", record.hash, record.size, record.path);
  if (std::fputs(line.c_str(), file_.get()) < 0 || std::fflush(file_.get()) != 0) {
    throw Error(path_text(root_ / to_path(record.path)),
                fmt::format("cannot write: {}", std::generic_category().message(errno)));
  }
}

void Journal::discard() {
  file_.reset();
  fs::remove(root_ / kJournalName);
}

}  // namespace paddock
