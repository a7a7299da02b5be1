#pragma once

#include <string>
#include <vector>

#include "paddock/base/attributes.h"
#include "paddock/base/math.h"

namespace paddock {

/// Of a value's size: some dozens of a float's last bit, which is what a chain of transforms gathers in an editor.
constexpr double kRelativeRounding = 3e-6;

enum class Change : std::uint8_t { added, removed, changed };
constexpr std::array<std::string_view, 3> kChangeNames{"added", "removed", "changed"};

/// One way in which a second thing differs from a first.
struct Difference {
  Change change = Change::changed;
  std::string kind;  ///< Such as "object", "material", "picture" or "gate".
  std::string name;  ///< Empty where there is only one of the kind.
  std::string property;
  std::string before, after;  ///< `before` is empty where `after` says how it differs.

  bool operator==(const Difference&) const = default;
};

using Differences = std::vector<Difference>;

/// Such as `material "fence": cut-off 0.5 -> 0.9`.
std::string text_of(const Difference& difference);

std::string number_text(double value);
std::string vector_text(vec3 value);

/// Whether two numbers are the same but for the rounding of floats.
bool numbers_alike(double a, double b);

/// Notes the differences of one named thing.
class Subject {
 public:
  Subject(Differences& differences, std::string kind, std::string name = {})
      : differences_(differences), kind_(std::move(kind)), name_(std::move(name)) {}

  void note(Change change) const { differences_.push_back({change, kind_, name_}); }
  /// `property` may be empty.
  void note(std::string property, std::string how) const { note(std::move(property), {}, std::move(how)); }
  void note(std::string property, std::string before, std::string after) const;

  /// Notes it as added or removed if only one side has it. Returns whether both have.
  bool both_have(bool before, bool after) const;

  void compare_text(const std::string& property, std::string_view before, std::string_view after) const;
  void compare_flag(const std::string& property, bool before, bool after) const;
  /// Rounding is allowed for beyond `tolerance`.
  void compare_number(const std::string& property, double before, double after, double tolerance = 0) const;
  void compare_vector(const std::string& property, vec3 before, vec3 after, double tolerance = 0) const;
  /// In any order. An empty value is as good as none.
  void compare_attributes(const Attributes& before, const Attributes& after) const;

 private:
  Differences& differences_;
  std::string kind_, name_;
};

}  // namespace paddock
