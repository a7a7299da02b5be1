#include "paddock/base/text.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <numeric>

namespace paddock {
namespace {

/// The time to compare two words grows with the product of their lengths.
constexpr std::size_t kLongestSpelling = 200;

constexpr char32_t kReplacement = 0xFFFD;
constexpr char32_t kInvalid = 0xFFFFFFFF;

/// Consumes one code point, or one byte if it starts none.
char32_t take_code(std::string_view& text) {
  utf8proc_int32_t code = static_cast<unsigned char>(text.front());
  utf8proc_ssize_t used = 1;
  if (code >= 0x80) {
    used = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                            static_cast<utf8proc_ssize_t>(text.size()), &code);
  }
  text.remove_prefix(used > 0 ? used : 1);
  return used > 0 ? static_cast<char32_t>(code) : kInvalid;
}

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; });
}

char ascii_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c; }

/// Consumes one item of a glob other than `*`, and says whether it accepts `code`.
bool take_item(std::string_view& pattern, char32_t code) {
  const char32_t first = take_code(pattern);
  if (first == '?') return true;
  if (first == '\\' && !pattern.empty()) return take_code(pattern) == code;
  const std::size_t close = first == '[' ? pattern.find(']', 1) : std::string_view::npos;
  if (close == std::string_view::npos) return first == code;

  std::string_view set = pattern.substr(0, close);
  pattern.remove_prefix(close + 1);
  const bool negated = set.starts_with('!');
  if (negated) set.remove_prefix(1);
  while (!set.empty()) {
    const char32_t low = take_code(set);
    char32_t high = low;
    if (set.size() > 1 && set.front() == '-') {
      set.remove_prefix(1);
      high = take_code(set);
    }
    if (code >= low && code <= high) return !negated;
  }
  return negated;
}

/// Insertions, deletions, replacements and swaps of neighbours.
std::size_t edit_distance(const std::u32string& a, const std::u32string& b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> previous(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    std::swap(older, previous);
    std::swap(previous, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    if (take_code(text) == kInvalid) return false;
  }
  return true;
}

void append_utf8(std::string& text, char32_t code) {
  if (code < 0x80) return text.push_back(static_cast<char>(code));
  if (code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) code = kReplacement;
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto size = utf8proc_encode_char(static_cast<utf8proc_int32_t>(code), bytes.data());
  text.append(bytes.begin(), bytes.begin() + size);
}

std::string repair_utf8(std::string_view text) {
  std::string result;
  while (!text.empty()) append_utf8(result, take_code(text));
  return result;
}

std::u32string code_points(std::string_view text) {
  std::u32string result;
  while (!text.empty()) {
    const char32_t code = take_code(text);
    result.push_back(code == kInvalid ? kReplacement : code);
  }
  return result;
}

namespace {

std::string folded_with(std::string_view text, int more_options) {
  std::string result(text);
  if (is_ascii(text)) {
    std::ranges::transform(result, result.begin(), ascii_lower);
    return result;
  }
  utf8proc_uint8_t* folded = nullptr;
  const auto size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), static_cast<utf8proc_ssize_t>(text.size()),
                   &folded, static_cast<utf8proc_option_t>(UTF8PROC_CASEFOLD | UTF8PROC_COMPOSE | more_options));
  if (size >= 0) result.assign(folded, folded + size);
  std::free(folded);
  return result;
}

}  // namespace

std::string fold_case(std::string_view text) { return folded_with(text, 0); }
std::string fold_case_and_accents(std::string_view text) { return folded_with(text, UTF8PROC_STRIPMARK); }

bool same_ignoring_case(std::string_view a, std::string_view b) {
  if (is_ascii(a) && is_ascii(b)) return std::ranges::equal(a, b, {}, ascii_lower, ascii_lower);
  return fold_case(a) == fold_case(b);
}

Glob::Glob(std::string_view pattern) : pattern_(fold_case(pattern)) {}

bool Glob::matches_folded(std::string_view text) const {
  std::string_view pattern = pattern_;
  // Most rules look for a word.
  const auto is_special = [](char c) { return c == '*' || c == '?' || c == '[' || c == '\\'; };
  if (pattern.size() > 2 && pattern.starts_with('*') && pattern.ends_with('*')) {
    const std::string_view word = pattern.substr(1, pattern.size() - 2);
    if (std::ranges::none_of(word, is_special) && is_ascii(word)) return text.find(word) != std::string_view::npos;
  }
  // Only the last star is ever retried, which keeps the cost at pattern × text.
  bool starred = false;
  std::string_view pattern_after_star;
  std::string_view text_after_star;
  while (!text.empty()) {
    if (pattern.starts_with('*')) {
      pattern.remove_prefix(1);
      starred = true;
      pattern_after_star = pattern;
      text_after_star = text;
    } else if (pattern.empty() || !take_item(pattern, take_code(text))) {
      if (!starred) return false;
      take_code(text_after_star);
      pattern = pattern_after_star;
      text = text_after_star;
    }
  }
  return pattern.find_first_not_of('*') == std::string_view::npos;
}

std::size_t spelling_distance(std::string_view a, std::string_view b) {
  return edit_distance(code_points(a).substr(0, kLongestSpelling), code_points(b).substr(0, kLongestSpelling));
}

std::vector<std::string> nearest_words(std::string_view word, std::span<const std::string> candidates,
                                       std::size_t most) {
  const std::u32string wanted = code_points(fold_case(word)).substr(0, kLongestSpelling);
  std::vector<std::pair<std::size_t, std::size_t>> ranked;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const std::u32string candidate = code_points(fold_case(candidates[i])).substr(0, kLongestSpelling);
    const std::u32string last_part = candidate.substr(candidate.rfind('/') + 1);
    const bool holds_word = wanted.size() > 2 && candidate.find(wanted) != std::u32string::npos;
    const std::size_t distance = std::min(edit_distance(wanted, candidate), edit_distance(wanted, last_part));
    ranked.emplace_back(holds_word ? std::min<std::size_t>(distance, 1) : distance, i);
  }
  std::ranges::sort(ranked);
  std::vector<std::string> result;
  for (std::size_t i = 0; i < std::min(most, ranked.size()); ++i) result.push_back(candidates[ranked[i].second]);
  return result;
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const char32_t code = take_code(text);
    const bool control = code < 0x20 || (code >= 0x7F && code < 0xA0);
    const bool reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    if (control) {
      result += fmt::format("\\x{:02x}", static_cast<unsigned>(code));
    } else if (reorders) {
      result += fmt::format("\\u{:04x}", static_cast<unsigned>(code));
    } else {
      append_utf8(result, code);
    }
  }
  return result;
}

std::string printable_lines(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::size_t size = std::min(text.find_first_of("\n\t"), text.size());
    result += printable(text.substr(0, size));
    if (size < text.size()) result += text[size];
    text.remove_prefix(std::min(size + 1, text.size()));
  }
  return result;
}

std::string percent_decoded(std::string_view text) {
  std::string value;
  for (std::size_t i = 0; i < text.size(); ++i) {
    std::uint8_t code = 0;
    const bool is_escape = text[i] == '%' && i + 2 < text.size() &&
                           std::from_chars(&text[i + 1], &text[i + 1] + 2, code, 16).ptr == &text[i + 1] + 2;
    value += is_escape ? static_cast<char>(code) : text[i];
    if (is_escape) i += 2;
  }
  return repair_utf8(value);
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  for (const char32_t code : code_points(text)) width += utf8proc_charwidth(static_cast<utf8proc_int32_t>(code));
  return width;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const std::size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (true) {
    const std::size_t end = text.find(separator);
    parts.emplace_back(text.substr(0, end));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  return fmt::to_string(fmt::join(parts, separator));
}

std::optional<double> parse_number(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  if (text.empty()) return std::nullopt;
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::string measure_text(double value) {
  return value >= 100 && value <= 1e15 ? with_commas(std::llround(value)) : fmt::format("{:.3g}", value);
}

std::string with_commas(unsigned long long number) {
  std::string digits = std::to_string(number);
  for (std::size_t at = digits.size(); at > 3; at -= 3) digits.insert(at - 3, 1, ',');
  return digits;
}

std::string count_of(unsigned long long count, std::string_view singular, std::string_view plural) {
  if (count == 1) return fmt::format("1 {}", singular);
  return plural.empty() ? fmt::format("{} {}s", with_commas(count), singular)
                        : fmt::format("{} {}", with_commas(count), plural);
}

std::string byte_size(unsigned long long bytes) {
  const auto size = static_cast<double>(bytes);
  if (size < 1e3) return count_of(bytes, "byte");
  if (size < 1e6) return fmt::format("{:.1f} kB", size / 1e3);
  if (size < 1e9) return fmt::format("{:.1f} MB", size / 1e6);
  return fmt::format("{:.2f} GB", size / 1e9);
}

}  // namespace paddock
