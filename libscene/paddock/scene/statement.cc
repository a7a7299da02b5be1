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
  constexpr std::array<std::string_view, 15> kWords{kModelOfAttribute, "solid",   "passable", "drawn",   "hidden",
                                                    "class",           "surface", "sound",    "id",      "next",
                                                    "finish",          "tag",     "laps",     "guessed", "open"};
  return std::ranges::count(kWords, word) > 0 || is_built_in_class(word) || place_among(kTagNames, word) != 0 ||
         place_among(kRoleNames, word) != 0;
}

Attributes tags_of(const Statement& statement) {
  Attributes tags;
  const auto add = [&](std::string_view word, const std::string& value = {}) { tags.emplace_back(word, value); };
  const std::string& kind = statement.material_class;
  const bool is_solid = statement.solid.value_or(false);
  const bool states_class = !kind.empty() && (is_solid || kind != kScenery);
  if (is_solid || states_class) add(is_solid ? "solid" : "passable");
  if (is_solid && statement.tag != Tag::none) add(name_of(statement.tag));
  if (statement.role != Role::none) add(name_of(statement.role), statement.marker_kind);
  if (statement.drawn && *statement.drawn != (statement.role == Role::none)) add(*statement.drawn ? "drawn" : "hidden");
  if (states_class) {
    if (is_built_in_class(kind)) {
      add(kind);
    } else {
      add("class", kind);
    }
  }
  return tags;
}

Statement statement_of(const Material& material) {
  Statement statement = statement_from(parse_tags(attribute_or_empty(material.attributes, kTagsAttribute)));
  statement.reason = {attribute_or_empty(material.attributes, kReasonAttribute),
                      find_attribute(material.attributes, kGuessAttribute) != nullptr};
  return statement;
}

void make_statement(Material& material, const Statement& statement) {
  std::erase_if(material.attributes, [](const auto& pair) { return pair.first.starts_with(kOwnAttributePrefix); });
  if (const Attributes tags = tags_of(statement); !tags.empty())
    material.attributes.emplace_back(kTagsAttribute, tags_text(tags));
  if (!statement.reason.rule.empty()) material.attributes.emplace_back(kReasonAttribute, statement.reason.rule);
  if (statement.reason.guess) material.attributes.emplace_back(kGuessAttribute, "true");
}

}  // namespace paddock
