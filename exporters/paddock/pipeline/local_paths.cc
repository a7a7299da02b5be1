#include "paddock/pipeline/local_paths.h"

#include <algorithm>
#include <set>

#include "paddock/base/text.h"

namespace paddock {

LocalPaths::LocalPaths(const std::vector<fs::path>& paths) {
  std::set<std::string> folders;
  for (const fs::path& path : paths) {
    std::error_code error;
    // What lies around an input is reached by its tidied path, or by where a link leads.
    for (const fs::path& form : {path, path.lexically_normal(), fs::absolute(path, error).lexically_normal(),
                                 fs::weakly_canonical(path, error)}) {
      for (fs::path above = (form.has_filename() ? form : form.parent_path()).parent_path(); above.has_relative_path();
           above = above.parent_path())
        folders.insert(repair_utf8(path_text(above)) + "/");
    }
  }
  folders_.assign(folders.begin(), folders.end());
  std::ranges::stable_sort(folders_, std::greater(), &std::string::size);
}

std::string LocalPaths::removed_from(std::string text) const {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (at > 0 && std::string_view(" \"(").find(text[at - 1]) == std::string_view::npos) continue;
    const auto starts_here = [&](const std::string& folder) {
      return std::string_view(text).substr(at).starts_with(folder);
    };
    if (const auto folder = std::ranges::find_if(folders_, starts_here); folder != folders_.end())
      text.erase(at, folder->size());
  }
  return text;
}

std::vector<std::string> LocalPaths::removed_from(std::vector<std::string> texts) const {
  for (std::string& text : texts) text = removed_from(std::move(text));
  return texts;
}

}  // namespace paddock
