#pragma once

#include "paddock/scene/name_tags.h"
#include "paddock/scene/verdict.h"

namespace paddock {

/// Later tags overrule earlier ones. Those that say nothing of faces are passed over.
Statement statement_from(const Attributes& tags);
/// Whether statement_from() or the course gives the word a meaning.
bool is_known_tag(std::string_view word);
/// The shortest tags that say all of it.
Attributes tags_of(const Statement& statement);

/// With only what its tags would say, so that two which mean the same are equal.
Statement without_defaults(Statement statement);

}  // namespace paddock
