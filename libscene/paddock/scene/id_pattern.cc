#include "paddock/scene/id_pattern.h"

#include <algorithm>

namespace paddock {

bool IdPattern::matches(std::string_view id) const {
  // As many of the id's last parts as the pattern has.
  std::string_view tail = id;
  for (auto extra = std::ranges::count(id, '/') - std::ranges::count(text_, '/'); extra > 0; --extra)
    tail.remove_prefix(tail.find('/') + 1);
  // A game's own name may have brackets, which a glob would misread.
  return glob_.matches(id) || glob_.matches(tail) || same_ignoring_case(text_, tail);
}

}  // namespace paddock
