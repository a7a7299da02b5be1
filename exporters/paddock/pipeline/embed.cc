#include "paddock/pipeline/embed.h"

#include <algorithm>
#include <set>

#include "paddock.hpp"
#include "paddock/formats/pack/pack_file.h"
#include "paddock/output/output_folder.h"
#include "paddock/tree/problems.h"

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
    throw Error(path, error.what());
  }
}

Bytes read_pack(const std::string& path) {
  const SourcePtr source = disk_source(to_path(path), path);
  pack::PackFile{source}.verify_checksums();
  Bytes bytes = source->read_without_limit();
  verify(bytes, path);
  return bytes;
}

}  // namespace

FolderResult embed_packs(std::span<const std::string> packs, const OutputOptions& output, const EmbedOptions& options,
                         Observer& observer) {
  if (!options.symbol.empty() && packs.size() > 1) throw UsageError("--name takes one pack at a time");
  std::vector<fs::path> inputs;
  for (const std::string& path : packs) inputs.push_back(to_path(path));
  std::optional<OutputFolder> folder;
  FolderResult result;
  std::set<std::string> taken;
  for (const std::string& path : packs) {
    const std::string base =
        options.symbol.empty() ? symbol_for(stem_of(path_text(to_path(path).filename()))) : options.symbol;
    std::string symbol = base;
    for (int number = 2; !taken.insert(fold_case(symbol)).second; ++number) symbol = fmt::format("{}_{}", base, number);
    try {
      const std::vector<NamedBytes> files = make_embedding(read_pack(path), symbol, options.form);
      if (!folder) folder.emplace(to_path(output.path), "embed", output.force, Sources{inputs});
      result.items.push_back({.id = symbol, .sources = {{.path = path}}, .outputs = folder->write_together(files)});
    } catch (const Error& error) {
      observer.on_failure(result.failures.emplace_back(error));
    }
  }
  if (!folder) return result;
  folder->finish(result.items, messages_of(result.failures));
  result.folder = folder->root();
  result.done = result.items.size();
  return result;
}

}  // namespace paddock
