#pragma once

#include <span>
#include <string>
#include <vector>

#include "paddock/pipeline/session.h"

namespace paddock {

/// The entries of a session's inputs that match one of `globs`, or all if there is none. A glob may also name a folder,
/// or a file without its folders. With several inputs, each one's entries lie under its name. Throws Error, with
/// suggestions, for a glob that matches nothing; `flag` is the option that it came from.
std::vector<ListedFile> find_entries(Session& session, std::span<const std::string> globs, std::string_view flag);

/// What each of some scenes states, as in GameFacts::files.
using RoleLists = std::vector<std::vector<RoleFiles>>;

/// The entries that play these roles. There may be none.
std::vector<ListedFile> find_role_files(Session& session, const RoleLists& lists);

}  // namespace paddock
