#pragma once

#include <string>
#include <string_view>

#include "paddock/base/text.h"

namespace paddock {

/// What a user types to choose scenes: an id or a glob, in any letter case. It may leave out the first folders of an
/// id, so "village_R01" finds "tracks/village_R01".
class IdPattern {
 public:
  explicit IdPattern(std::string_view text) : text_(text), glob_(text) {}

  bool matches(std::string_view id) const;

 private:
  std::string text_;
  Glob glob_;
};

}  // namespace paddock
