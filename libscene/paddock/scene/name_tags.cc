#include "paddock/scene/name_tags.h"

#include <fmt/format.h>
#include <algorithm>

namespace paddock {
namespace {

constexpr std::string_view kPartMark = "@part";

std::string escaped(std::string_view value) {
  std::string text;
  for (const char c : value) {
    const bool is_special =
        static_cast<unsigned char>(c) <= ' ' || std::string_view("[],%=").find(c) != std::string_view::npos;
    text += is_special ? fmt::format("%{:02X}", static_cast<int>(c)) : std::string(1, c);
  }
  return text;
}

std::string without_brackets(std::string name) {
  std::ranges::replace(name, '[', '(');
  std::ranges::replace(name, ']', ')');
  return name;
}

}  // namespace

Attributes parse_tags(std::string_view text) {
  std::string words(text);
  std::ranges::replace(words, ',', ' ');
  for (std::size_t at = words.find(" ="); at != std::string::npos; at = words.find(" =", at)) {
    // Spaces around the sign are a slip, but "a= b" is a word without a value, and then another.
    words.erase(at, 1);
    if (words.compare(at, 2, "= ") == 0) words.erase(at + 1, 1);
  }
  Attributes tags;
  for (const std::string& word : split(words, ' ')) {
    if (word.empty()) continue;
    const std::size_t equals = std::min(word.find('='), word.size());
    tags.emplace_back(fold_case(word.substr(0, equals)),
                      percent_decoded(std::string_view(word).substr(std::min(equals + 1, word.size()))));
  }
  return tags;
}

std::string tags_text(const Attributes& tags) {
  std::vector<std::string> words;
  for (const auto& [name, value] : tags)
    words.push_back(value.empty() ? name : fmt::format("{}={}", name, escaped(value)));
  return join(words, " ");
}

std::string_view without_copy_number(std::string_view name) {
  const std::size_t dot = name.find_last_not_of("0123456789");
  return dot != std::string_view::npos && name[dot] == '.' && name.size() - dot > 3 ? name.substr(0, dot) : name;
}

TaggedName parse_tagged_name(std::string_view name) {
  TaggedName result{std::string(name)};
  std::string_view rest = without_copy_number(name);
  while (rest.ends_with(']') && rest.rfind('[') != std::string_view::npos) {
    const std::size_t open = rest.rfind('[');
    const Attributes tags = parse_tags(rest.substr(open + 1, rest.size() - open - 2));
    result.tags.insert(result.tags.begin(), tags.begin(), tags.end());
    // Only one space, since a game's own names may end in another.
    rest = rest.substr(0, open > 0 && rest[open - 1] == ' ' ? open - 1 : open);
    result.base = rest;
  }
  return result;
}

std::string tagged_name(std::string_view base, Attributes tags) {
  const auto ending = [&] { return tags.empty() ? std::string() : fmt::format(" [{}]", tags_text(tags)); };
  while (ending().size() > kLongestEditableName) tags.pop_back();
  base = base.substr(0, kLongestEditableName - ending().size());
  while (!is_utf8(base)) base.remove_suffix(1);
  return without_brackets(std::string(base)) + ending();
}

bool all_tags_fit(const Attributes& tags) {
  return parse_tagged_name(tagged_name("", tags)).tags.size() == tags.size();
}

std::string neutral_name(std::string name) {
  const std::string folded = fold_case(name);
  for (const std::string_view word : {"gate", "grid", "route", "paddock", "collision"}) {
    if (folded.starts_with(word) && (folded.size() == word.size() || folded[word.size()] == ' '))
      name.insert(0, 1, '_');
  }
  return tagged_name(name, {});
}

std::string plain_name(const std::string& name) {
  constexpr std::string_view kUnnamed = "node";
  const std::string plain = neutral_name(std::string(without_copy_number(name)));
  // An export numbers the nodes that have no name.
  return plain.starts_with(kUnnamed) && parse_number(plain.substr(kUnnamed.size())) ? "" : plain;
}

std::string part_name(std::string_view whole, std::size_t number) {
  // Short enough for the mark to survive an export.
  constexpr std::size_t kLongestStem = 40;
  whole = whole.substr(0, kLongestStem);
  while (!is_utf8(whole)) whole.remove_suffix(1);
  return fmt::format("{}{}{}", whole, kPartMark, number);
}

bool is_part_name(std::string_view name) {
  name = without_copy_number(name);
  const std::size_t digits = name.find_last_not_of("0123456789") + 1;
  return digits < name.size() && name.substr(0, digits).ends_with(kPartMark);
}

}  // namespace paddock
