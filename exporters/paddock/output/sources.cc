#include "paddock/output/sources.h"

#include "paddock/base/error.h"

namespace paddock {

void Sources::check_may_replace(const fs::path& target, bool is_own) const {
  const auto refuse = [&](std::string_view why) { throw Error(fmt::format("{} {}", path_text(target), why)); };
  // A link lies where its name does, wherever it leads.
  const fs::path place = fs::absolute(target).parent_path();
  std::error_code error;
  for (const fs::path& input : given) {
    if (fs::equivalent(input, target, error)) refuse("is an input, so it is not replaced");
    if (!fs::is_directory(input, error) || !lies_within(place, input)) continue;
    if (!skips_own_output) refuse("lies in an input, so it is not replaced; choose another name or place");
    if (!is_own) refuse("lies in an input and was not written by Paddock; choose another place for -o");
  }
  if (has_used && has_used(target)) refuse("is read by this run, so it is not replaced");
}

}  // namespace paddock
