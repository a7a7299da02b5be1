#include <algorithm>

#include "cli/commands.h"
#include "cli/console.h"
#include "paddock/pipeline/diff.h"
#include "paddock/text/json.h"
#include "paddock/tree/problems.h"

namespace paddock {
namespace {

std::string_view name_of(Change change) { return kChangeNames.at(static_cast<std::size_t>(change)); }

Json diff_json(const DiffResult& result) {
  Json items = Json::array();
  for (const DiffItem& item : result.items) {
    Json differences = Json::array();
    for (const Difference& difference : item.differences) {
      Json& added = differences.emplace_back(
          Json{{"change", name_of(difference.change)}, {"kind", difference.kind}, {"name", difference.name}});
      for (const auto& [key, text] : {std::pair("property", &difference.property),
                                      std::pair("before", &difference.before), std::pair("after", &difference.after)}) {
        if (!text->empty()) added[key] = *text;
      }
      added["text"] = text_of(difference);
    }
    items.push_back({{"path", item.path}, {"change", name_of(item.change)}, {"differences", std::move(differences)}});
  }
  return {{"same", result.is_same()},
          {"items", items},
          {"equivalent", result.equivalent},
          {"failures", messages_of(result.failures)}};
}

std::string diff_text(const DiffResult& result, const PrintOptions& options) {
  constexpr std::size_t kMostDifferences = 40;
  std::string text;
  for (const DiffItem& item : result.items) {
    text += fmt::format("{:<8} {}\n", name_of(item.change), printable(item.path));
    const std::size_t shown =
        options.verbose ? item.differences.size() : std::min(item.differences.size(), kMostDifferences);
    for (const Difference& difference : std::span(item.differences).first(shown))
      text += fmt::format("    {}\n", printable(text_of(difference)));
    if (shown < item.differences.size())
      text += fmt::format("    and {} more, which --verbose lists\n", with_commas(item.differences.size() - shown));
  }
  for (const std::string& path : std::span(result.equivalent).first(options.verbose ? result.equivalent.size() : 0))
    text += fmt::format("{:<8} {}\n", "same", printable(path));
  if (options.quiet || (result.done == 0 && !result.failures.empty())) return text;

  std::vector<std::string> parts;
  for (const Change change : {Change::changed, Change::added, Change::removed}) {
    if (const auto count = std::ranges::count(result.items, change, &DiffItem::change))
      parts.push_back(fmt::format("{} {}", with_commas(count), name_of(change)));
  }
  if (!result.failures.empty()) parts.push_back(count_of(result.failures.size(), "failure"));
  text += parts.empty() ? "Nothing differs" : join(parts, ", ");
  if (!result.equivalent.empty())
    text += fmt::format("; {} other bytes but the same meaning",
                        count_of(result.equivalent.size(), "entry has", "entries have"));
  return text + "\n";
}

}  // namespace

ExitStatus run_diff(const Options& options) {
  const DiffResult result = diff(options.input, console());
  print(options.print.json ? json_text(diff_json(result)) : diff_text(result, options.print));
  return options.must_be_same && !result.is_same() ? kFailed : status_of(result);
}

}  // namespace paddock
