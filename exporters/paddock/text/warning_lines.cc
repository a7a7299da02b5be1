#include "paddock/text/warning_lines.h"

#include <fmt/format.h>

namespace paddock {
namespace {

std::string words_for(const std::string& problem) { return problem; }

std::string words_for(Omission omission) {
  switch (omission) {
    case Omission::motion_along_a_path:
      return "motion along a path is not exported; left as stored";
    case Omission::animated_lens:
      return "glTF cannot express an animated lens; left still";
    case Omission::billboard:
      return "billboards of an unknown mode do not turn";
    case Omission::unknown_curve:
      return "curves of an unknown kind are exported as straight lines";
    case Omission::animation_phase:
      return "glTF cannot express an animation's phase; it starts at its first key";
    case Omission::extra_texture_passes:
      return "extra texture passes are not exported";
    case Omission::other_texture_maps:
      return "only diffuse and opacity maps are exported";
  }
  return {};
}

}  // namespace

std::vector<std::string> warning_lines(const Warnings& warnings) {
  std::vector<std::string> lines;
  for (const Warnings::Group& group : warnings.groups()) {
    std::string& line =
        lines.emplace_back(std::visit([](const auto& problem) { return words_for(problem); }, group.problem));
    if (!group.subjects.empty()) line += fmt::format(": {}", fmt::join(group.subjects, ", "));
    if (group.unlisted > 0) line += fmt::format(" and {} more", group.unlisted);
  }
  return lines;
}

}  // namespace paddock
