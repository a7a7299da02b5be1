#include "paddock/base/warnings.h"

#include <algorithm>

namespace paddock {

void Warnings::add(const Problem& problem, std::string_view subject) {
  constexpr std::size_t kMostListed = 24;
  auto group = std::ranges::find(groups_, problem, &Group::problem);
  if (group == groups_.end()) group = groups_.insert(group, {problem});
  if (subject.empty() || std::ranges::find(group->subjects, subject) != group->subjects.end()) return;
  if (group->subjects.size() < kMostListed) {
    group->subjects.emplace_back(subject);
  } else {
    ++group->unlisted;
  }
}

}  // namespace paddock
