#include "paddock/user_json/user_json.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "paddock/base/error.h"
#include "paddock/base/text.h"

namespace paddock::user_json {
namespace {

/// Drops each comma that only a closing bracket follows, keeping lines and columns where they are.
std::string without_trailing_commas(std::string_view source) {
  std::string text(source);
  std::size_t comma = std::string::npos;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::string_view rest = std::string_view(text).substr(i);
    if (rest.starts_with("//")) {
      i = std::min(text.find('\n', i), text.size());
    } else if (rest.starts_with("/*")) {
      i = std::min(text.find("*/", i + 2), text.size()) + 1;
    } else if (!trim(rest.substr(0, 1)).empty()) {
      if ((text[i] == ']' || text[i] == '}') && comma != std::string::npos) text[comma] = ' ';
      comma = text[i] == ',' ? i : std::string::npos;
      if (text[i] != '"') continue;
      for (++i; i < text.size() && text[i] != '"'; ++i) i += text[i] == '\\' ? 1 : 0;
    }
  }
  return text;
}

}  // namespace

Json parse_json(std::string_view source, std::string_view file) {
  constexpr int kDeepest = 16;
  const std::string text = without_trailing_commas(source);
  std::vector<std::set<std::string>> keys;
  const auto watch = [&](int depth, Json::parse_event_t event, const Json& value) {
    if (depth > kDeepest) throw Error(file, fmt::format("nested deeper than the limit of {}", kDeepest));
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event == Json::parse_event_t::key && !keys.back().insert(fold_case(value.get<std::string>())).second) {
      throw Error(file, fmt::format("{} is given twice in one object; put several values in a list", value.dump()));
    }
    return true;
  };
  try {
    return Json::parse(text, watch, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  } catch (const Json::parse_error& error) {
    const std::string_view before = std::string_view(text).substr(0, error.byte > 0 ? error.byte - 1 : 0);
    std::string_view cause = error.what();
    if (const auto at = cause.find(" - "); at != std::string_view::npos) cause.remove_prefix(at + 3);
    const bool curly = text.find("“") != std::string::npos || text.find("”") != std::string::npos;
    throw Error(file,
                fmt::format("line {}: not valid JSON: {}{}", 1 + std::ranges::count(before, '\n'), repair_utf8(cause),
                            curly ? " (the file has curly quotes; JSON needs straight ones)" : ""));
  } catch (const Json::exception& error) {
    throw Error(file, fmt::format("not valid JSON: {}", repair_utf8(error.what())));
  }
}

void Value::fail(std::string_view problem) const {
  throw Error(file_, fmt::format("{}{}{}", place_, place_.empty() ? "" : ": ", problem));
}

void Value::expected(std::string_view what) const {
  fail(fmt::format("expected {}, found {}", what, json_->is_structured() ? json_->type_name() : json_->dump()));
}

bool Value::boolean() const {
  if (!json_->is_boolean()) expected("true or false");
  return json_->get<bool>();
}

double Value::number(double low, double high) const {
  if (!json_->is_number() || json_->get<double>() < low || json_->get<double>() > high)
    expected(fmt::format("a number from {} to {}", low, high));
  return json_->get<double>();
}

int Value::whole_number(int low, int high) const {
  const double value = number(low, high);
  if (value != std::floor(value)) expected("a whole number");
  return static_cast<int>(value);
}

std::string Value::text() const {
  if (!json_->is_string()) expected("text in double quotes");
  return json_->get<std::string>();
}

std::vector<Value> Value::items() const {
  if (!json_->is_array()) return {*this};
  if (json_->empty()) fail("an empty list would match nothing");
  std::vector<Value> result;
  for (const Json& item : *json_) result.emplace_back(item, file_, place_);
  return result;
}

std::vector<Value> Value::list(std::size_t fewest, std::size_t most, std::string_view form) const {
  if (!json_->is_array()) expected(form);
  if (json_->size() < fewest || json_->size() > most)
    fail(fmt::format("expected {}, found a list of {}", form, json_->size()));
  std::vector<Value> result;
  for (const Json& item : *json_) result.push_back(part(item, fmt::format("item {}", result.size() + 1)));
  return result;
}

std::vector<std::pair<std::string, Value>> Value::members(const Words& allowed) const {
  if (!json_->is_object()) expected("an object in braces");
  std::vector<std::pair<std::string, Value>> result;
  for (const auto& [key, value] : json_->items())
    result.emplace_back(allowed.empty() ? key : allowed[find_word(key, allowed, "key", {})],
                        part(value, '"' + key + '"'));
  return result;
}

std::size_t Value::find_word(const std::string& word, const Words& words, std::string_view kind,
                             std::string_view advice) const {
  const auto found = std::ranges::find_if(words, [&](const auto& w) { return same_ignoring_case(w, trim(word)); });
  if (found != words.end()) return found - words.begin();
  fail(fmt::format(R"(unknown {} "{}"; did you mean "{}"? Valid here: {}.{})", kind, word,
                   nearest_words(word, words, 1).front(), join(words, ", "), advice));
}

Value Value::part(const Json& json, std::string_view name) const {
  return {json, file_, fmt::format("{}{}{}", place_, place_.empty() ? "" : ", ", name)};
}

}  // namespace paddock::user_json
