#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace paddock {

/// What a source may hold that a Scene has no place for. An importer names it, and the outputs find the words.
enum class Omission : std::uint8_t {
  motion_along_a_path,
  animated_lens,
  billboard,
  unknown_curve,
  animation_phase,
  extra_texture_passes,
  other_texture_maps,
};

/// Repairs and losses, gathered so that each kind of trouble makes one line however often it occurs.
class Warnings {
 public:
  using Problem = std::variant<std::string, Omission>;
  struct Group {
    Problem problem;
    std::vector<std::string> subjects;
    std::size_t unlisted = 0;  ///< Subjects past the first two dozen are only counted.
  };

  /// `subject` is what it happened to, such as a node's name.
  void add(const Problem& problem, std::string_view subject = {});
  /// In order of first occurrence.
  const std::vector<Group>& groups() const { return groups_; }
  bool empty() const { return groups_.empty(); }

 private:
  std::vector<Group> groups_;
};

}  // namespace paddock
