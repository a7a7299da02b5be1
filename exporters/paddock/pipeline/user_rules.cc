#include "paddock/pipeline/user_rules.h"

#include <algorithm>

#include "paddock/classify/classify.h"
#include "paddock/io/disk.h"
#include "paddock/io/encoding.h"

namespace paddock {

UserRules::UserRules(const std::string& name_or_file, const ReadOptions& options) {
  if (name_or_file.empty()) return;
  const fs::path path = to_path(name_or_file);
  const auto built_in = builtin_rule_names();
  const bool is_built_in = std::ranges::find(built_in, fold_case(name_or_file)) != built_in.end();
  const bool looks_like_a_name = name_or_file.find_first_of("./\\") == std::string::npos && !fs::exists(path);
  if (is_built_in || looks_like_a_name) {
    rules_ = builtin_rules(name_or_file);
    return;
  }
  const Bytes bytes = read_file(path);
  is_file_ = true;
  text_ = decode_text(bytes, options.fallback_code_page(kUtf8Only), name_or_file);
  rules_ = parse_rules(text_, name_or_file);
  rules_->name = repair_utf8(path_text(path.filename()));
}

std::string UserRules::identity() const { return fmt::format("{}|{}", rules_ ? rules_->name : "", text_); }

ClassifiedScene UserRules::classify(ImportedScene imported) {
  // Where only rules say what is solid, those chosen for a game's levels would make its skies solid too.
  const bool keeps_its_rules = imported.scene.kind == SceneKind::sky && imported.scene.rule_set == kModelRules;
  if (!rules_ || keeps_its_rules || imported.is_final) return classified_by_default(std::move(imported));
  if (!is_file_) return classified(std::move(imported.scene), *rules_);

  const RuleSet rules = with_base(*rules_, imported.scene.rule_set);
  ClassifiedScene result = classified(std::move(imported.scene), rules);
  const std::lock_guard lock(mutex_);
  for (const FaceGroup& group : result.classification.groups) {
    const Verdict& verdict = group.verdict;
    rules_that_decided_.insert(
        {verdict.why_drawn.rule, verdict.why_solid.rule, verdict.why_class.rule, verdict.why_role.rule});
  }
  return result;
}

std::vector<std::string> UserRules::idle_rules() const {
  if (!is_file_) return {};
  const std::lock_guard lock(mutex_);
  std::vector<std::string> names;
  for (const Rule& rule : rules_->rules) {
    if (!rules_that_decided_.contains(rule.reason.rule)) names.push_back(rule.reason.rule);
  }
  return names;
}

}  // namespace paddock
