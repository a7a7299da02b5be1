#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "paddock/base/error.h"
#include "paddock/classify/rules.h"

namespace paddock {
namespace {

using Json = nlohmann::ordered_json;
using Words = std::vector<std::string>;

constexpr int kRulesVersion = 1;

template <class Names>
Words words_of(const Names& names) {
  return {names.begin(), names.end()};
}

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

Json parse_json(std::string_view source, std::string_view file) {
  constexpr int kDeepest = 16;
  const std::string text = without_trailing_commas(source);
  std::vector<std::set<std::string>> keys;
  const auto watch = [&](int depth, Json::parse_event_t event, const Json& value) {
    if (depth > kDeepest) throw Error(file, "nested deeper than any rule can be");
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

/// A JSON value that knows where it stands, for messages.
class Value {
 public:
  /// `place` is empty for the whole file.
  Value(const Json& json, std::string_view file, std::string place = {})
      : json_(&json), file_(file), place_(std::move(place)) {}

  const Json& json() const { return *json_; }
  [[noreturn]] void fail(std::string_view problem) const {
    throw Error(file_, fmt::format("{}{}{}", place_, place_.empty() ? "" : ": ", problem));
  }
  [[noreturn]] void expected(std::string_view what) const {
    fail(fmt::format("expected {}, found {}", what, json_->is_structured() ? json_->type_name() : json_->dump()));
  }

  bool boolean() const {
    if (!json_->is_boolean()) expected("true or false");
    return json_->get<bool>();
  }
  double number(double low, double high) const {
    if (!json_->is_number() || !Range{low, high}.holds(json_->get<double>())) {
      expected(fmt::format("a number from {} to {}", low, high));
    }
    return json_->get<double>();
  }
  std::string text() const {
    if (!json_->is_string()) expected("text in double quotes");
    return json_->get<std::string>();
  }
  /// The place of this word among `words`, in any letter case.
  std::size_t one_of(const Words& words, std::string_view kind, std::string_view advice = {}) const {
    return find_word(text(), words, kind, advice);
  }

  /// The items of a list; a lone value counts as a list of one.
  std::vector<Value> items() const {
    if (!json_->is_array()) return {*this};
    if (json_->empty()) fail("an empty list would match nothing");
    std::vector<Value> result;
    for (const Json& item : *json_) result.emplace_back(item, file_, place_);
    return result;
  }

  /// An object's members. With `allowed`, keys are checked and come back in its spelling.
  std::vector<std::pair<std::string, Value>> members(const Words& allowed = {}) const {
    if (!json_->is_object()) expected("an object in braces");
    std::vector<std::pair<std::string, Value>> result;
    for (const auto& [key, value] : json_->items()) {
      result.emplace_back(allowed.empty() ? key : allowed[find_word(key, allowed, "key", {})],
                          Value(value, file_, fmt::format("{}{}\"{}\"", place_, place_.empty() ? "" : ", ", key)));
    }
    return result;
  }

 private:
  std::size_t find_word(const std::string& word, const Words& words, std::string_view kind,
                        std::string_view advice) const {
    const auto found = std::ranges::find_if(words, [&](const auto& w) { return same_ignoring_case(w, trim(word)); });
    if (found != words.end()) return found - words.begin();
    fail(fmt::format("unknown {} \"{}\"; did you mean \"{}\"? Valid here: {}.{}", kind, word,
                     nearest_words(word, words, 1).front(), join(words, ", "), advice));
  }

  const Json* json_;
  std::string_view file_;
  std::string place_;
};

Globs read_globs(const Value& value) {
  Globs globs;
  for (const Value& item : value.items()) globs.emplace_back(item.text());
  return globs;
}

/// A number, or {"min": a, "max": b} with either left out.
Range read_range(const Value& value, Range whole) {
  if (!value.json().is_object()) {
    const double number = value.number(whole.low, whole.high);
    return {number, number};
  }
  Range range = whole;
  for (const auto& [key, end] : value.members({"min", "max"})) {
    (key == "min" ? range.low : range.high) = end.number(whole.low, whole.high);
  }
  if (range.low > range.high) value.fail(R"("min" is above "max")");
  return range;
}

std::vector<Range> read_ids(const Value& value) {
  std::vector<Range> ranges;
  for (const Value& item : value.items()) ranges.push_back(read_range(item, {INT32_MIN, INT32_MAX}));
  return ranges;
}

Conditions read_conditions(const Value& match) {
  Conditions result;
  for (const auto& [key, value] :
       match.members({"material", "texture", "node", "file", "material_id", "texture_id", "opacity", "attributes",
                      "has_material", "solid", "facing", "under_water"})) {
    if (key == "material") result.material = read_globs(value);
    if (key == "texture") result.texture = read_globs(value);
    if (key == "node") result.node = read_globs(value);
    if (key == "file") result.file = read_globs(value);
    if (key == "material_id") result.material_id = read_ids(value);
    if (key == "texture_id") result.texture_id = read_ids(value);
    if (key == "opacity") result.opacity = read_range(value, {0, 1});
    if (key == "has_material") result.has_material = value.boolean();
    if (key == "solid") result.solid = value.boolean();
    if (key == "under_water") result.under_water = value.boolean();
    if (key == "attributes") {
      for (const auto& [name, globs] : value.members()) result.attributes.emplace_back(name, read_globs(globs));
    }
    if (key == "facing") {
      for (const Value& item : value.items()) {
        result.facing.push_back(static_cast<Tag>(1 + item.one_of({"ground", "wall", "ceiling"}, "facing")));
      }
    }
  }
  return result;
}

Effects read_effects(const Value& set, const Words& classes) {
  Effects result;
  const auto members = set.members({"drawn", "solid", "collision", "class", "role", "marker"});
  if (members.empty()) set.fail("the rule sets nothing");
  for (const auto& [key, value] : members) {
    if ((key == "solid" || key == "collision") && result.solidity) set.fail(R"(give "solid" or "collision", not both)");
    if (key == "drawn") result.drawn = value.boolean();
    if (key == "solid") result.solidity = {value.boolean()};
    if (key == "collision") {
      const auto tag = static_cast<Tag>(value.one_of(words_of(kTagNames), "collision tag"));
      result.solidity = {tag != Tag::none, tag};
    }
    if (key == "class") {
      result.material_class = classes[value.one_of(classes, "class", R"( List a new class in the file's "classes".)")];
    }
    if (key == "role") result.role = static_cast<Role>(value.one_of(words_of(kRoleNames), "role"));
    if (key == "marker") result.marker_kind = fold_case(value.text());
  }
  if (!result.marker_kind.empty() && result.role != Role::marker) set.fail(R"("marker" needs "role": "marker")");
  return result;
}

Rule read_rule(const Json& json, std::string_view file, std::size_t number, const Words& classes) {
  const bool named = json.is_object() && json.contains("name") && json["name"].is_string();
  const Value value(json, file, fmt::format("rule {}{}", number, named ? " (" + json["name"].dump() + ")" : ""));
  Rule rule{.reason = {fmt::format("rule {}", number)}};
  bool has_effects = false;
  for (const auto& [key, member] : value.members({"name", "comment", "guess", "match", "set"})) {
    if (key == "name" && !member.text().empty()) rule.reason.rule = member.text();
    if (key == "guess") rule.reason.guess = member.boolean();
    if (key == "match") rule.match = read_conditions(member);
    if (key == "set") rule.set = read_effects(member, classes);
    has_effects = has_effects || key == "set";
  }
  if (!has_effects) value.fail(R"(the rule has no "set")");
  return rule;
}

}  // namespace

RuleSet parse_rules(std::string_view text, std::string_view file) {
  const Json json = parse_json(text, file);
  const Value top(json, file);
  RuleSet result{.name = std::string(file)};
  Words classes = words_of(kBuiltInClasses);
  const Json* rules = nullptr;
  for (const auto& [key, value] :
       top.members({"version", "extends", "slope_limit", "classes", "rules", "comment", "$schema"})) {
    if (key == "version" && value.number(1, INT32_MAX) != kRulesVersion) {
      value.fail(fmt::format("this Paddock reads rules of version {}, not {}", kRulesVersion, value.json().dump()));
    }
    if (key == "extends") result.extends = builtin_rule_names()[value.one_of(builtin_rule_names(), "rule set")];
    if (key == "slope_limit") result.slope_limit = value.number(0, 90);
    if (key == "classes" && value.json() != Json::array()) {
      for (const Value& item : value.items()) {
        if (trim(item.text()).empty()) item.fail("a class needs a name");
        classes.emplace_back(trim(item.text()));
      }
    }
    if (key == "rules") {
      if (!value.json().is_array()) value.expected("a list in square brackets");
      rules = &value.json();
    }
  }
  if (rules) {
    for (const Json& rule : *rules) result.rules.push_back(read_rule(rule, file, result.rules.size() + 1, classes));
  }
  return result;
}

}  // namespace paddock
