#pragma once

#include "paddock/scene/name_tags.h"
#include "paddock/scene/verdict.h"

namespace paddock {

/// What an author has said that faces are, by the tags in a name. Rules can overrule it, but a guess cannot.
struct Statement {
  std::optional<bool> solid, drawn;
  Tag tag = Tag::none;  ///< Overrides the slope.
  std::string material_class;
  Role role = Role::none;
  std::string marker_kind;
  Reason reason;
};

/// Later tags overrule earlier ones. Those that say nothing of faces are passed over.
Statement statement_from(const Attributes& tags);
/// Whether statement_from() or the course gives the word a meaning.
bool is_known_tag(std::string_view word);
/// The shortest tags that say all of it.
Attributes tags_of(const Statement& statement);

Statement statement_of(const Material& material);
void make_statement(Material& material, const Statement& statement);

}  // namespace paddock
