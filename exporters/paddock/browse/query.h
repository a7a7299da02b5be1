#pragma once

#include <algorithm>

#include "paddock/base/text.h"

namespace paddock {

/// Matches a text that has every one of some words, whatever their case and however their letters are composed.
class Query {
 public:
  explicit Query(std::string_view text) : words_(split(fold_case(text), ' ')) {}

  /// For text that has been through fold_case().
  bool matches_folded(std::string_view text) const {
    return std::ranges::all_of(words_,
                               [&](const std::string& word) { return text.find(word) != std::string_view::npos; });
  }

 private:
  std::vector<std::string> words_;
};

}  // namespace paddock
