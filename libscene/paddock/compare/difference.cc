#include "paddock/compare/difference.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

namespace paddock {
namespace {

std::string shown(std::string_view text) { return text.empty() ? "none" : std::string(text); }

}  // namespace

std::string text_of(const Difference& difference) {
  const std::string subject =
      difference.name.empty() ? difference.kind : fmt::format("{} \"{}\"", difference.kind, difference.name);
  if (difference.change != Change::changed)
    return fmt::format("{}: {}", subject, kChangeNames.at(static_cast<std::size_t>(difference.change)));
  if (difference.property.empty()) return fmt::format("{}: {}", subject, difference.after);
  if (difference.before.empty()) return fmt::format("{}: {} {}", subject, difference.property, difference.after);
  return fmt::format("{}: {} {} -> {}", subject, difference.property, difference.before, difference.after);
}

// Adding 0 takes the sign off a zero.
std::string number_text(double value) { return fmt::format("{:.7g}", value + 0.0); }

std::string vector_text(vec3 value) {
  const auto part = [](float x) { return number_text(std::round(double{x} * 1e4) / 1e4); };
  return fmt::format("({}, {}, {})", part(value.x), part(value.y), part(value.z));
}

bool numbers_alike(double a, double b) { return std::abs(a - b) <= kRelativeRounding * std::abs(a); }

void Subject::note(std::string property, std::string before, std::string after) const {
  differences_.push_back({Change::changed, kind_, name_, std::move(property), std::move(before), std::move(after)});
}

bool Subject::both_have(bool before, bool after) const {
  if (before != after) note(after ? Change::added : Change::removed);
  return before && after;
}

void Subject::compare_text(const std::string& property, std::string_view before, std::string_view after) const {
  if (before != after) note(property, shown(before), shown(after));
}

void Subject::compare_flag(const std::string& property, bool before, bool after) const {
  compare_text(property, before ? "yes" : "no", after ? "yes" : "no");
}

void Subject::compare_number(const std::string& property, double before, double after, double tolerance) const {
  if (std::abs(before - after) > tolerance && !numbers_alike(before, after))
    note(property, number_text(before), number_text(after));
}

void Subject::compare_vector(const std::string& property, vec3 before, vec3 after, double tolerance) const {
  if (glm::distance(before, after) > tolerance + kRelativeRounding * glm::length(before))
    note(property, vector_text(before), vector_text(after));
}

void Subject::compare_attributes(const Attributes& before, const Attributes& after) const {
  // Of values with one name the first counts, as it does in a look-up.
  std::map<std::string_view, std::array<std::optional<std::string_view>, 2>> values;
  for (const std::size_t side : {0, 1}) {
    for (const auto& [name, value] : side == 0 ? before : after) {
      if (!values[name][side]) values[name][side] = value;
    }
  }
  for (const auto& [name, pair] : values) compare_text(std::string(name), pair[0].value_or(""), pair[1].value_or(""));
}

}  // namespace paddock
