#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

/// JSON as people type it, with messages that say where a mistake stands.
namespace paddock::user_json {

using Json = nlohmann::ordered_json;
using Words = std::vector<std::string>;

template <class Names>
Words words_of(const Names& names) {
  return {names.begin(), names.end()};
}

/// Allows comments and trailing commas, and refuses a key that is given twice. Throws Error.
Json parse_json(std::string_view source, std::string_view file);

/// A JSON value that knows where it stands. Each accessor throws Error if the value is not what it asks for.
class Value {
 public:
  /// `place` is empty for the whole file.
  Value(const Json& json, std::string_view file, std::string place = {})
      : json_(&json), file_(file), place_(std::move(place)) {}

  const Json& json() const { return *json_; }
  [[noreturn]] void fail(std::string_view problem) const;
  [[noreturn]] void expected(std::string_view what) const;

  bool boolean() const;
  double number(double low, double high) const;
  int whole_number(int low, int high) const;
  std::string text() const;
  /// The place of this word among `words`, in any letter case.
  std::size_t one_of(const Words& words, std::string_view kind, std::string_view advice = {}) const {
    return find_word(text(), words, kind, advice);
  }

  /// The items of a list that is not empty; a lone value counts as a list of one.
  std::vector<Value> items() const;
  /// The items of a list, each of which gives its number in a message. `form` says what is expected.
  std::vector<Value> list(std::size_t fewest, std::size_t most, std::string_view form) const;
  /// An object's members. With `allowed`, keys are checked and come back in its spelling.
  std::vector<std::pair<std::string, Value>> members(const Words& allowed = {}) const;

 private:
  std::size_t find_word(const std::string& word, const Words& words, std::string_view kind,
                        std::string_view advice) const;
  Value part(const Json& json, std::string_view name) const;

  const Json* json_;
  std::string_view file_;
  std::string place_;
};

}  // namespace paddock::user_json
