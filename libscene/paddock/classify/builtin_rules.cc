#include <map>
#include <mutex>

#include "paddock/base/error.h"
#include "paddock/classify/rules.h"

namespace paddock {
namespace {

const std::map<std::string_view, std::string_view> kTexts{
    {
        "gltf",
#include "gltf.json.inc"
    },

    {
        "kartrider",
#include "kartrider.json.inc"
    },
    {
        "level",
#include "level.json.inc"
    },
    {
        "model",
#include "model.json.inc"
    },
    {
        "mechanix",
#include "mechanix.json.inc"
    },
    {
        "neutron",
#include "neutron.json.inc"
    },
};

}  // namespace

std::vector<std::string> builtin_rule_names() {
  std::vector<std::string> names;
  names.reserve(kTexts.size());
  for (const auto& [name, text] : kTexts) names.emplace_back(name);
  return names;
}

std::string_view builtin_rules_text(std::string_view name) {
  const auto found = kTexts.find(fold_case(name));
  if (found != kTexts.end()) return found->second;
  const auto names = builtin_rule_names();
  throw Error(fmt::format("no built-in rule set is called \"{}\"; did you mean \"{}\"? The sets are {}", name,
                          nearest_words(name, names, 1).front(), join(names, ", ")));
}

const RuleSet& builtin_rules(std::string_view name) {
  static std::recursive_mutex mutex;
  static std::map<std::string, RuleSet> parsed;
  const std::lock_guard lock(mutex);
  const std::string key = fold_case(name);
  if (!parsed.contains(key)) parsed.emplace(key, with_base(parse_rules(builtin_rules_text(name), key), {}));
  return parsed.at(key);
}

RuleSet with_base(RuleSet front, std::string_view fallback) {
  const std::string_view base_name = front.extends.empty() ? fallback : front.extends;
  if (base_name.empty()) return front;
  const RuleSet& base = builtin_rules(base_name);
  front.rules.insert(front.rules.end(), base.rules.begin(), base.rules.end());
  if (!front.slope_limit) front.slope_limit = base.slope_limit;
  return front;
}

}  // namespace paddock
