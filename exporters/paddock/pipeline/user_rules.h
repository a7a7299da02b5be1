#pragma once

#include <mutex>
#include <set>

#include "paddock/classify/rules.h"
#include "paddock/import/importer.h"

namespace paddock {

/// The rules that the user asked for, if any: a built-in set, or a file that goes in front of each scene's own set.
class UserRules {
 public:
  /// Throws Error if they cannot be read.
  UserRules(const std::string& name_or_file, const ReadOptions& options);

  bool is_given() const { return rules_.has_value(); }
  /// The built-in rules that they are, or build on; empty if they do not say.
  std::string game() const { return !rules_ ? "" : is_file_ ? fold_case(rules_->extends) : rules_->name; }
  bool is_file() const { return is_file_; }
  /// Changes when the rules do.
  std::string identity() const;

  /// Any thread may call it.
  ClassifiedScene classify(ImportedScene imported);
  /// The names of the file's rules that have decided nothing in the scenes so far.
  std::vector<std::string> idle_rules() const;

 private:
  std::optional<RuleSet> rules_;
  bool is_file_ = false;
  std::string text_;
  mutable std::mutex mutex_;
  std::set<std::string> rules_that_decided_;
};

}  // namespace paddock
