#include "paddock/output/safe_names.h"

#include <fmt/core.h>

#include <algorithm>

#include "paddock/base/file_names.h"
#include "paddock/base/text.h"

namespace paddock {
namespace {

/// Leaves room within the usual 255 bytes for a number and a temporary suffix.
constexpr std::size_t kLongestName = 200;

bool is_reserved_on_windows(std::string_view name) {
  const std::string base = fold_case(trim(name.substr(0, name.find('.'))));
  if (base == "con" || base == "prn" || base == "aux" || base == "nul" || base == "conin$" || base == "conout$")
    return true;
  const std::u32string codes = code_points(base);
  return (base.starts_with("com") || base.starts_with("lpt")) && codes.size() == 4 &&
         std::u32string_view(U"0123456789¹²³").find(codes[3]) != std::u32string_view::npos;
}

std::string shortened(const std::string& name) {
  constexpr std::size_t kLongestExtension = 16;
  const std::string extension = name.substr(stem_of(name).size());
  const std::string tail = extension.size() <= kLongestExtension ? extension : "_";
  std::size_t size = kLongestName - tail.size();
  while (!is_utf8(std::string_view(name).substr(0, size))) --size;
  return name.substr(0, size) + tail;
}

}  // namespace

std::string safe_name(std::string_view name) {
  std::string safe;
  for (const char32_t code : code_points(name)) {
    std::string letter;
    append_utf8(letter, code);
    const bool forbidden = std::u32string_view(U"<>:\"/\\|?*").find(code) != std::u32string_view::npos;
    safe += forbidden || (code > 0x7E || code < 0x20 ? printable(letter) != letter : false) ? "_" : letter;
  }
  // Windows drops these from the end of a name, which also deals with "." and "..".
  for (std::size_t i = safe.size(); i > 0 && (safe[i - 1] == '.' || safe[i - 1] == ' '); --i) safe[i - 1] = '_';
  if (safe.empty() || is_reserved_on_windows(safe) || fold_case(safe).starts_with(".paddock-")) safe.insert(0, 1, '_');
  return safe.size() > kLongestName ? shortened(safe) : safe;
}

std::string PathNamer::claim_part(const std::string& parent, const std::string& wanted, bool is_folder) {
  const std::string safe = safe_name(wanted);
  const std::string_view stem = is_folder ? safe : stem_of(safe);
  std::string path = parent + safe;
  int* number = nullptr;
  while (!taken_.insert(fold_case(path)).second) {
    if (!number) number = &last_number_.try_emplace(fold_case(path), 1).first->second;
    path = fmt::format("{}{}~{}{}", parent, stem, ++*number, safe.substr(stem.size()));
  }
  return path;
}

std::string PathNamer::claim(std::span<const std::string> wanted) {
  std::string parent;
  for (const std::string& name : wanted.first(wanted.size() - 1)) {
    const auto [known, is_new] = folders_.try_emplace({parent, fold_case(name)});
    if (is_new) known->second = claim_part(parent, name, true) + "/";
    parent = known->second;
  }
  return claim_part(parent, wanted.back(), false);
}

bool PathNamer::is_taken(std::string_view path) const { return taken_.contains(fold_case(path)); }

bool stays_inside(std::string_view path) {
  return std::ranges::all_of(split(path, '/'), [](const std::string& part) {
    return !part.empty() && part != "." && part != ".." && part.find_first_of("\\:") == std::string::npos;
  });
}

}  // namespace paddock
