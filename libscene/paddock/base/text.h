#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace paddock {

bool is_utf8(std::string_view text);
void append_utf8(std::string& text, char32_t code);
/// Replaces each byte that is not part of a UTF-8 sequence with U+FFFD.
std::string repair_utf8(std::string_view text);
std::u32string code_points(std::string_view text);

/// A form in which names that differ only in letter case or Unicode composition are equal.
std::string fold_case(std::string_view text);
/// "Pää" becomes "paa".
std::string fold_case_and_accents(std::string_view text);
bool same_ignoring_case(std::string_view a, std::string_view b);

/// A pattern with `*`, `?`, `[a-z]`, `[!a-z]` and `\` to escape. It ignores case, and `*` crosses `/`.
class Glob {
 public:
  explicit Glob(std::string_view pattern);
  bool matches(std::string_view text) const { return matches_folded(fold_case(text)); }
  /// For text that has been through fold_case().
  bool matches_folded(std::string_view text) const;

 private:
  std::string pattern_;
};

/// How many letters must be added, dropped or changed to make one of the other.
std::size_t spelling_distance(std::string_view a, std::string_view b);
/// Up to `most` of `candidates` that `word` may be a slip for, best first.
std::vector<std::string> nearest_words(std::string_view word, std::span<const std::string> candidates,
                                       std::size_t most);

/// Makes control characters visible, so that text from a game cannot command a terminal.
std::string printable(std::string_view text);
/// The same for each line of a text, with its tabs kept.
std::string printable_lines(std::string_view text);
/// Terminal columns; Korean letters take two.
std::size_t display_width(std::string_view text);

/// Turns each %XX back into its byte.
std::string percent_decoded(std::string_view text);

std::string_view trim(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
/// fmt::join, where a string is wanted.
std::string join(std::span<const std::string> parts, std::string_view separator);

/// A finite decimal number that fills `text` but for spaces around it. Independent of the locale.
std::optional<double> parse_number(std::string_view text);
/// "12,468".
std::string with_commas(unsigned long long number);
/// A length or an area: whole and with commas, or to three figures if it is small or huge.
std::string measure_text(double value);
/// "1 face", "2 faces". `plural` defaults to `singular` with an s.
std::string count_of(unsigned long long count, std::string_view singular, std::string_view plural = {});
/// "1.5 MB".
std::string byte_size(unsigned long long bytes);

}  // namespace paddock
