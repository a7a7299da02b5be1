#include "paddock/base/error.h"
#include "paddock/classify/rules.h"
#include "paddock/user_json/user_json.h"

namespace paddock {
namespace {

using namespace user_json;

constexpr int kRulesVersion = 1;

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
