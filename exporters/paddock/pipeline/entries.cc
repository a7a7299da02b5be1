#include "paddock/pipeline/entries.h"

#include <algorithm>

namespace paddock {
namespace {

class EntryGlob {
 public:
  explicit EntryGlob(const std::string& text)
      : text_(text),
        whole_(text),
        below_(text + (text.ends_with('/') ? "*" : "/*")),
        anywhere_(text.find('/') == std::string::npos),
        fixed_start_(fold_case(text.substr(0, text.find_first_of("*?[\\")))) {}

  bool matches(const std::string& path, const std::vector<std::string>& parts) const {
    return path == text_ || whole_.matches(path) || below_.matches(path) ||
           (anywhere_ && std::ranges::any_of(parts, [&](const std::string& part) { return whole_.matches(part); }));
  }

  /// Whether anything under `folder`, which ends in a slash, could match.
  bool may_match_under(const std::string& folder) const {
    const std::string folded = fold_case(folder);
    return anywhere_ || folded.starts_with(fixed_start_) || fixed_start_.starts_with(folded);
  }

 private:
  std::string text_;
  Glob whole_;
  Glob below_;
  bool anywhere_;
  std::string fixed_start_;
};

std::vector<ListedFile> list_candidates(Session& session, const std::vector<EntryGlob>& globs) {
  std::vector<ListedFile> all;
  for (const Input& input : session.inputs()) {
    const bool prefixed = session.options().paths.size() > 1 && input.contents;
    const std::string prefix = !prefixed    ? ""
                               : input.file ? std::string(stem_of(input.file->name()))
                                            : input.contents->name();
    const auto may_hold_wanted = [&](const std::string& folder) {
      const std::string path = prefixed ? fmt::format("{}/{}", prefix, folder) : folder;
      return globs.empty() ||
             std::ranges::any_of(globs, [&](const EntryGlob& glob) { return glob.may_match_under(path); });
    };
    for (ListedFile& entry : session.tree().list(input, session.options().nested, may_hold_wanted)) {
      if (prefixed) entry.path.insert(entry.path.begin(), prefix);
      all.push_back(std::move(entry));
    }
  }
  return all;
}

}  // namespace

std::vector<ListedFile> find_entries(Session& session, std::span<const std::string> globs, std::string_view flag) {
  const ObservedStage stage(session.observer(), "Reading indexes");
  const std::vector<EntryGlob> patterns(globs.begin(), globs.end());
  std::vector<ListedFile> entries = list_candidates(session, patterns);
  session.failures();
  if (globs.empty() || session.inputs().empty()) return entries;

  std::vector<bool> used(globs.size());
  std::erase_if(entries, [&](const ListedFile& entry) {
    const std::string path = join(entry.path, "/");
    bool wanted = false;
    for (std::size_t i = 0; i < patterns.size(); ++i) {
      if (patterns[i].matches(path, entry.path)) wanted = used[i] = true;
    }
    return !wanted;
  });
  const std::size_t unused = std::find(used.begin(), used.end(), false) - used.begin();
  if (unused == used.size()) return entries;
  std::vector<std::string> paths;
  for (const ListedFile& entry : list_candidates(session, {})) paths.push_back(join(entry.path, "/"));
  throw Error(no_match_message(flag, globs[unused], paths, "entry"));
}

std::vector<ListedFile> find_role_files(Session& session, const RoleLists& lists) {
  if (std::ranges::all_of(lists, &std::vector<RoleFiles>::empty)) return {};
  std::vector<ListedFile> entries = find_entries(session, {}, {});
  std::vector<std::string> paths;
  paths.reserve(entries.size());
  for (const ListedFile& entry : entries) paths.push_back(fold_case("/" + join(entry.path, "/")));

  std::vector<bool> is_chosen(entries.size());
  std::map<std::string, bool> has_matched;
  const auto choose = [&](const std::string& text) {
    const auto [known, is_new] = has_matched.try_emplace(text, false);
    const Glob glob(text);
    for (std::size_t i = 0; is_new && i < paths.size(); ++i) {
      if (glob.matches_folded(paths[i])) is_chosen[i] = known->second = true;
    }
    return known->second;
  };
  for (const std::vector<RoleFiles>& list : lists) {
    std::set<FileRole> filled;
    for (const auto& [role, glob] : list) {
      if ((takes_every_match(role) || !filled.contains(role)) && choose(glob)) filled.insert(role);
    }
  }
  std::vector<ListedFile> chosen;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (is_chosen[i]) chosen.push_back(std::move(entries[i]));
  }
  return chosen;
}

}  // namespace paddock
