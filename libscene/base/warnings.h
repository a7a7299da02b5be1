#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace paddock {

/// Repairs and losses, gathered so that each kind of trouble makes one line however often it occurs.
class Warnings {
 public:
  /// `subject` is what it happened to, such as a node's name.
  void add(std::string_view problem, std::string_view subject = {});
  /// "problem: subject, subject", in order of first occurrence.
  std::vector<std::string> lines() const;
  bool empty() const { return kinds_.empty(); }

 private:
  struct Kind {
    std::string problem;
    std::vector<std::string> subjects;
    std::size_t unlisted = 0;
  };
  std::vector<Kind> kinds_;
};

}  // namespace paddock
