#include "base/warnings.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace paddock {

void Warnings::add(std::string_view problem, std::string_view subject) {
  constexpr std::size_t kMostListed = 24;
  auto kind = std::ranges::find(kinds_, problem, &Kind::problem);
  if (kind == kinds_.end()) kind = kinds_.insert(kind, {std::string(problem)});
  if (subject.empty() || std::ranges::find(kind->subjects, subject) != kind->subjects.end()) return;
  if (kind->subjects.size() < kMostListed) {
    kind->subjects.emplace_back(subject);
  } else {
    ++kind->unlisted;
  }
}

std::vector<std::string> Warnings::lines() const {
  std::vector<std::string> result;
  for (const Kind& kind : kinds_) {
    std::string line = kind.problem;
    if (!kind.subjects.empty()) line += ": " + join(kind.subjects, ", ");
    if (kind.unlisted > 0) line += fmt::format(" and {} more", kind.unlisted);
    result.push_back(std::move(line));
  }
  return result;
}

}  // namespace paddock
