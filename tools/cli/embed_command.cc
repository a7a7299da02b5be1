#include <algorithm>
#include <set>

#include "cli/commands.h"
#include "cli/console.h"
#include "files/output_folder.h"
#include "json/json.h"
#include "pack/pack_file.h"
#include "paddock.hpp"

namespace paddock {
namespace {

/// Loads all of it, so that damage shows now and not in the shipped program.
void verify(const Bytes& bytes, const std::string& path) {
  try {
    const pdk::Pack pack = pdk::Pack::open_memory(bytes.data(), bytes.size());
    for (std::uint32_t i = 0; i < pdk_scene_count(pack); ++i) pack.scene(i);
    for (std::uint32_t i = 0; i < pdk_image_count(pack); ++i) pack.image(i);
    for (std::uint32_t i = 0; i < pdk_blob_count(pack); ++i) pack.blob(i);
  } catch (const pdk::Error& error) {
    throw Error(fmt::format("{}: {}", path, error.what()));
  }
}

Bytes read_pack(const std::string& path) {
  const SourcePtr source = disk_source(to_path(path), path);
  pack::PackFile{source}.verify_checksums();
  Bytes bytes;
  bytes.reserve(source->size());
  source->stream(0, source->size(), [&](ByteView part) { bytes.insert(bytes.end(), part.begin(), part.end()); });
  verify(bytes, path);
  return bytes;
}

}  // namespace

ExitStatus run_embed(const Options& options) {
  if (!options.symbol.empty() && options.inputs.size() > 1) throw UsageError("--name takes one pack at a time");
  std::vector<fs::path> inputs;
  for (const std::string& path : options.inputs) inputs.push_back(to_path(path));
  std::optional<OutputFolder> folder;
  std::vector<ManifestItem> items;
  std::set<std::string> taken;
  Json json = Json::array();
  std::string summary;
  std::vector<std::string> failures;
  for (const std::string& path : options.inputs) {
    const std::string base =
        options.symbol.empty() ? symbol_for(stem_of(path_text(to_path(path).filename()))) : options.symbol;
    std::string symbol = base;
    for (int number = 2; !taken.insert(fold_case(symbol)).second; ++number) symbol = fmt::format("{}_{}", base, number);
    std::vector<NamedBytes> files;
    try {
      files = make_embedding(read_pack(path), symbol, options.embed_form);
    } catch (const Error& error) {
      log_error(failures.emplace_back(error.what()));
      continue;
    }
    if (!folder) folder.emplace(to_path(options.output), "embed", options.force, inputs);

    items.push_back({.id = symbol, .sources = {{.path = path}}, .outputs = folder->write_together(files)});
    std::vector<std::string> names(files.size());
    std::ranges::transform(files, names.begin(), &NamedBytes::path);
    json.push_back({{"symbol", symbol}, {"files", names}});
    summary += fmt::format("Wrote {} to {}: call {}_data() and {}_size()\n", join(names, ", "),
                           printable(options.output), symbol, symbol);
  }
  if (!folder) return kFailed;
  folder->finish(std::move(items), failures);
  if (options.json || !options.quiet)
    print(options.json ? json_text({{"output", options.output}, {"packs", json}, {"failures", failures}}) : summary);
  return failures.empty() ? kDone : kPartlyDone;
}

}  // namespace paddock
