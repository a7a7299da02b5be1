#include "cli/written.h"

#include <algorithm>

#include "cli/console.h"
#include "json/json.h"
#include "text/table.h"

namespace paddock {
namespace {

constexpr std::size_t kMostListed = 30;

std::uint64_t size_of(const ManifestItem& item) {
  std::uint64_t size = 0;
  for (const OutputRecord& output : item.outputs) size += output.size;
  return size;
}

std::string items_table(const std::vector<ManifestItem>& items) {
  Table table({{"File"}, {"Size", true}, {"Holds"}});
  for (const ManifestItem& item : items) {
    const std::string more = item.outputs.size() > 1 ? fmt::format(" and {} more", item.outputs.size() - 1) : "";
    table.add({item.outputs.front().path + more, byte_size(size_of(item)), item.summary});
  }
  return table.text();
}

}  // namespace

ExitStatus finish_writing(Session& session, OutputFolder& folder, Written written, std::string_view singular,
                          std::string_view plural) {
  const Options& options = session.options();
  const std::size_t unchanged = std::ranges::count(written.unchanged, 1);
  std::vector<ManifestItem> items;
  std::uint64_t bytes = 0;
  std::size_t renamed = 0;
  std::size_t warnings = 0;
  for (std::optional<ManifestItem>& item : written.items) {
    if (!item) continue;
    bytes += size_of(*item);
    renamed += item->outputs.front().renamed_from.empty() ? 0 : 1;
    warnings += item->warnings.size();
    items.push_back(std::move(*item));
  }
  written.items = {};

  const std::size_t done = items.size();
  const std::vector<std::string> failures = session.failures();
  const std::string root = path_text(folder.root());
  const std::string manifest = path_text(folder.root() / kManifestName);
  std::string summary;
  if (options.json) {
    Json files = Json::array();
    for (const ManifestItem& item : items) files.push_back({{"id", item.id}, {"path", item.outputs.front().path}});
    summary = json_text({{"output", root},
                         {"manifest", manifest},
                         {"written", done - unchanged},
                         {"unchanged", unchanged},
                         {"bytes", bytes},
                         {"renamed", renamed},
                         {"warnings", warnings},
                         {"items", files},
                         {"failures", failures}});
  } else if (!options.quiet) {
    if (options.verbose || (done > 0 && done <= kMostListed && !items.front().summary.empty()))
      summary = items_table(items);
    summary += unchanged == done && done > 0
                   ? fmt::format("{} already up to date in {}", count_of(done, singular, plural), printable(root))
                   : fmt::format("Wrote {} to {}", count_of(done - unchanged, singular, plural), printable(root));
    if (unchanged > 0 && unchanged < done) summary += fmt::format(", and left {} up to date", with_commas(unchanged));
    summary += fmt::format(" ({})", byte_size(bytes));
    if (renamed > 0) summary += fmt::format("; {} renamed", with_commas(renamed));
    if (warnings > 0) summary += "; " + count_of(warnings, "warning");
    if (!failures.empty()) summary += "; " + count_of(failures.size(), "failure");
    summary += fmt::format(". Details: {}\n", printable(manifest));
  }
  folder.finish(std::move(items), failures);
  print(summary);
  return session.status(done);
}

}  // namespace paddock
