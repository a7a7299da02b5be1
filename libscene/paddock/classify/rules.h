#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "paddock/base/text.h"
#include "paddock/scene/verdict.h"

namespace paddock {

/// Holds when any of its patterns matches. An empty list is no condition.
using Globs = std::vector<Glob>;

struct Range {
  double low = 0;
  double high = 0;
  bool holds(double value) const { return value >= low && value <= high; }
};

/// All that are given must hold.
struct Conditions {
  Globs material, texture, node, file;
  std::vector<Range> material_id, texture_id;
  std::optional<Range> opacity;
  std::vector<std::pair<std::string, Globs>> attributes;
  std::optional<bool> has_material;
  std::optional<bool> under_water;
  std::optional<bool> solid;  ///< As earlier rules have left it, or else as the source states.
  std::vector<Tag> facing;    ///< The tag that the face's slope would give it.
};

struct Solidity {
  bool solid = false;
  std::optional<Tag> tag;  ///< Overrides the slope.
};

struct Effects {
  std::optional<bool> drawn;
  std::optional<Solidity> solidity;
  std::optional<std::string> material_class;
  std::optional<Role> role;
  std::string marker_kind;
};

struct Rule {
  Reason reason;
  Conditions match;
  Effects set;
};

struct RuleSet {
  std::string name;
  std::string extends;
  std::optional<double> slope_limit;  ///< Degrees. A steeper solid face is a wall.
  std::vector<Rule> rules;
};

/// Parses a rules file in UTF-8. Throws Error with the line or rule, and the nearest valid word.
RuleSet parse_rules(std::string_view text, std::string_view file);

std::vector<std::string> builtin_rule_names();
/// The JSON of a built-in set. Throws Error, with the nearest name, if there is none.
std::string_view builtin_rules_text(std::string_view name);
/// With the sets that it extends already behind it.
const RuleSet& builtin_rules(std::string_view name);

/// `front`'s rules, then those of the set that it extends, or of `fallback` if it names none.
RuleSet with_base(RuleSet front, std::string_view fallback);

}  // namespace paddock
