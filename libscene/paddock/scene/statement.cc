#include "paddock/scene/statement.h"

#include <algorithm>

namespace paddock {
namespace {

bool is_built_in_class(std::string_view word) { return std::ranges::count(kBuiltInClasses, word) > 0; }

/// 0, which is "none" in both lists, if it is not there.
std::size_t place_among(std::span<const std::string_view> names, std::string_view word) {
  return static_cast<std::size_t>(std::ranges::find(names, word) - names.begin()) % names.size();
}

}  // namespace

Statement statement_from(const Attributes& tags) {
  Statement statement;
  for (const auto& [word, value] : tags) {
    if (word == "solid" || word == "passable") statement.solid = word == "solid";
    if (word == "drawn" || word == "hidden") statement.drawn = word == "drawn";
    if (word == "class" || is_built_in_class(word))
      statement.material_class = word == "class" ? fold_case(value) : word;
    if (const std::size_t tag = place_among(kTagNames, word)) statement.tag = static_cast<Tag>(tag);
    if (const std::size_t role = place_among(kRoleNames, word)) statement.role = static_cast<Role>(role);
    if (word == "marker") statement.marker_kind = value;
  }
  // Nobody names a thing road or wall unless it is to be driven on or into.
  const std::string& kind = statement.material_class;
  const bool sounds_solid = statement.tag != Tag::none || (!kind.empty() && kind != "water" && kind != kScenery);
  if (!statement.solid && sounds_solid && statement.role == Role::none) statement.solid = true;
  return statement;
}

bool is_known_tag(std::string_view word) {
  constexpr std::array<std::string_view, 16> kWords{
      kModelOfAttribute, "solid", "passable", "drawn",   "hidden", "class", "surface", "sound", "id", "next",
      "finish",          "tag",   "laps",     "guessed", "open",   "rail"};
  return std::ranges::count(kWords, word) > 0 || is_built_in_class(word) || place_among(kTagNames, word) != 0 ||
         place_among(kRoleNames, word) != 0;
}

Statement without_defaults(Statement statement) {
  const bool is_solid = statement.solid.value_or(false);
  if (!is_solid && statement.material_class == kScenery) statement.material_class.clear();
  // A class alone would make it solid.
  statement.solid = is_solid || !statement.material_class.empty() ? std::optional(is_solid) : std::nullopt;
  if (!is_solid) statement.tag = Tag::none;
  if (statement.role != Role::marker) statement.marker_kind.clear();
  if (statement.drawn == (statement.role == Role::none)) statement.drawn.reset();
  return statement;
}

Attributes tags_of(const Statement& statement) {
  const Statement said = without_defaults(statement);
  Attributes tags;
  const auto add = [&](std::string_view word, const std::string& value = {}) { tags.emplace_back(word, value); };
  if (said.solid) add(*said.solid ? "solid" : "passable");
  if (said.tag != Tag::none) add(name_of(said.tag));
  if (said.role != Role::none) add(name_of(said.role), said.marker_kind);
  if (said.drawn) add(*said.drawn ? "drawn" : "hidden");
  if (is_built_in_class(said.material_class)) {
    add(said.material_class);
  } else if (!said.material_class.empty()) {
    add("class", said.material_class);
  }
  return tags;
}

}  // namespace paddock
