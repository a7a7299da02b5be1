#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>

namespace paddock {

/// One part of a path, changed as little as makes it a plain name on Linux, macOS and Windows.
std::string safe_name(std::string_view name);

/// Gives out relative paths that are safe, and differ from each other even where letter case is ignored. Folders whose
/// names differ only in case become one, as they do on Windows. The same requests in the same order get the same
/// answers.
class PathNamer {
 public:
  /// With `/` between the parts.
  std::string claim(std::span<const std::string> wanted);
  bool is_taken(std::string_view path) const;

 private:
  std::string claim_part(const std::string& parent, const std::string& wanted, bool is_folder);

  std::set<std::string> taken_;
  std::map<std::string, int> last_number_;
  std::map<std::pair<std::string, std::string>, std::string> folders_;
};

/// Whether `path` is relative and stays inside the folder that it is joined to.
bool stays_inside(std::string_view path);

}  // namespace paddock
