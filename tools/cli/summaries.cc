#include "cli/summaries.h"

#include "cli/console.h"
#include "paddock/text/json.h"
#include "paddock/text/table.h"
#include "paddock/tree/problems.h"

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

struct Totals {
  std::uint64_t bytes = 0;
  std::size_t renamed = 0, warnings = 0;
};

Totals totals_of(const FolderResult& result) {
  Totals totals;
  for (const ManifestItem& item : result.items) {
    totals.bytes += size_of(item);
    totals.renamed += item.outputs.front().renamed_from.empty() ? 0 : 1;
    totals.warnings += item.warnings.size();
  }
  return totals;
}

Json folder_json(const FolderResult& result) {
  const Totals totals = totals_of(result);
  Json files = Json::array();
  for (const ManifestItem& item : result.items) files.push_back({{"id", item.id}, {"path", item.outputs.front().path}});
  return {{"output", path_text(result.folder)},
          {"manifest", result.folder.empty() ? "" : path_text(result.folder / kManifestName)},
          {"written", result.done - result.unchanged},
          {"unchanged", result.unchanged},
          {"bytes", totals.bytes},
          {"renamed", totals.renamed},
          {"warnings", totals.warnings},
          {"items", files},
          {"failures", messages_of(result.failures)}};
}

}  // namespace

ExitStatus print_folder_summary(const FolderResult& result, std::string_view item, const PrintOptions& options) {
  if (result.folder.empty()) return status_of(result);
  const auto [bytes, renamed, warnings] = totals_of(result);
  const std::size_t done = result.done, unchanged = result.unchanged;
  const std::string root = path_text(result.folder);
  const std::string manifest = path_text(result.folder / kManifestName);
  if (options.json) {
    print(json_text(folder_json(result)));
  } else if (!options.quiet) {
    const bool lists_items =
        options.verbose || (done > 0 && done <= kMostListed && !result.items.front().summary.empty());
    std::string summary = lists_items ? items_table(result.items) : "";
    summary += unchanged == done && done > 0
                   ? fmt::format("{} already up to date in {}", count_of(done, item), printable(root))
                   : fmt::format("Wrote {} to {}", count_of(done - unchanged, item), printable(root));
    if (unchanged > 0 && unchanged < done) summary += fmt::format(", and left {} up to date", with_commas(unchanged));
    summary += fmt::format(" ({})", byte_size(bytes));
    if (renamed > 0) summary += fmt::format("; {} renamed", with_commas(renamed));
    if (warnings > 0) summary += "; " + count_of(warnings, "warning");
    if (!result.failures.empty()) summary += "; " + count_of(result.failures.size(), "failure");
    print(fmt::format("{}. Details: {}\n", summary, printable(manifest)));
  }
  return status_of(result);
}

ExitStatus print_report_summary(const FolderResult& result, const PrintOptions& options) {
  print_folder_summary(result, "page", options);
  if (result.done > 0 && !options.quiet && !options.json)
    print(fmt::format("Open {} in a browser\n", printable(path_text(result.folder / "index.html"))));
  return status_of(result);
}

ExitStatus print_repack_summary(const RepackResult& result, const PrintOptions& options) {
  if (!options.json) return print_folder_summary(result, "file", options);
  Json json = folder_json(result);
  json["losses"] = messages_of(result.losses);
  print(json_text(json));
  return status_of(result);
}

ExitStatus print_mod_summary(const ModResult& result, const std::string& path, const PrintOptions& options) {
  Json entries = Json::array();
  Table table({{"Entry"}, {"Stored", true}, {"Is"}});
  for (const ModResult::Item& item : result.items) {
    entries.push_back({{"path", item.path}, {"new", item.is_new}, {"bytes", item.bytes}});
    table.add({item.path, byte_size(item.bytes), item.is_new ? "new" : "changed"});
  }
  if (options.json) {
    print(json_text({{"output", result.bytes > 0 ? path : ""},
                     {"title", result.title},
                     {"bytes", result.bytes},
                     {"entries", entries},
                     {"losses", messages_of(result.losses)},
                     {"failures", messages_of(result.failures)}}));
  } else if (!options.quiet && result.bytes > 0) {
    print(fmt::format("{}Wrote {} ({}): \"{}\", {}\n",
                      options.verbose || result.items.size() <= kMostListed ? table.text() : "", printable(path),
                      byte_size(result.bytes), printable(result.title),
                      count_of(result.items.size(), "entry", "entries")));
  }
  return status_of(result);
}

ExitStatus print_pack_summary(const PackResult& result, const std::string& path, const PrintOptions& options) {
  if (result.bytes == 0) return status_of(result);
  if (options.json) {
    print(json_text({{"output", path},
                     {"bytes", result.bytes},
                     {"scenes", result.scenes},
                     {"images", result.images},
                     {"blobs", result.blobs},
                     {"failures", messages_of(result.failures)}}));
  } else if (!options.quiet) {
    const std::size_t failures = result.failures.size();
    print(fmt::format("Wrote {} ({}): {}, {}, {}{}\n", printable(path), byte_size(result.bytes),
                      count_of(result.scenes, "scene"), count_of(result.images, "image"),
                      count_of(result.blobs, "blob"), failures > 0 ? "; " + count_of(failures, "failure") : ""));
  }
  return status_of(result);
}

ExitStatus print_embed_summary(const FolderResult& result, const PrintOptions& options) {
  if (result.folder.empty()) return status_of(result);
  Json packs = Json::array();
  std::string summary;
  for (const ManifestItem& item : result.items) {
    std::vector<std::string> names(item.outputs.size());
    std::ranges::transform(item.outputs, names.begin(), &OutputRecord::path);
    packs.push_back({{"symbol", item.id}, {"files", names}});
    summary += fmt::format("Wrote {0} to {1}: call {2}_data() and {2}_size()\n", join(names, ", "),
                           printable(path_text(result.folder)), item.id);
  }
  if (options.json) {
    print(json_text(
        {{"output", path_text(result.folder)}, {"packs", packs}, {"failures", messages_of(result.failures)}}));
  } else if (!options.quiet) {
    print(summary);
  }
  return status_of(result);
}

}  // namespace paddock
