#include "paddock/pipeline/report.h"

#include <algorithm>

#include <fmt/core.h>
#include "paddock/output/output_folder.h"
#include "paddock/pipeline/local_paths.h"
#include "paddock/pipeline/session.h"
#include "paddock/pipeline/shortfall.h"

namespace paddock {
namespace {

/// No scene can have it.
constexpr const char* kIndexId = "/";

std::string title_of(std::span<const Input> inputs) {
  constexpr std::size_t kMostNames = 3;
  std::vector<std::string> names;
  for (const Input& input : inputs.first(std::min(inputs.size(), kMostNames)))
    names.push_back(input.file ? input.file->name() : input.contents->name());
  return join(names, ", ") +
         (inputs.size() > kMostNames ? fmt::format(" and {} more", inputs.size() - kMostNames) : "");
}

void add_earlier_pages(const OutputFolder& folder, std::vector<report::ListedPage>& pages) {
  std::set<std::string> ids{kIndexId}, paths;
  for (const report::ListedPage& page : pages) {
    ids.insert(page.id);
    paths.insert(page.path);
  }
  for (const std::string& id : folder.earlier_ids()) {
    report::ListedPage page{id};
    for (const OutputRecord& output : folder.earlier(id)->outputs) {
      const fs::path file = folder.root() / to_path(output.path);
      if (output.path.ends_with(".html") && fs::exists(file)) page.path = output.path;
      if (output.path.ends_with(report::kCardSuffix) && folder.is_intact(output)) page.card = read_file(file);
    }
    if (!page.path.empty() && !ids.contains(id) && !paths.contains(page.path)) pages.push_back(std::move(page));
  }
}

/// What the index says above its cards.
struct Heading {
  std::string title;
  std::vector<std::string> failures;
};

/// Keeps the site's title, and the failures of the files that have not been read again.
void add_earlier_heading(const OutputFolder& folder, std::span<const SceneRef> scenes, const LocalPaths& local,
                         Heading& heading) {
  const ManifestItem* index = folder.earlier(kIndexId);
  if (!index) return;
  if (!index->summary.empty()) heading.title = index->summary;
  for (const SourceRecord& source : index->sources) {
    const std::string failure = local.removed_from(source.name);
    const auto is_its_file = [&](const SceneRef& scene) {
      return failure.starts_with(local.removed_from(scene.file->label()));
    };
    if (std::ranges::none_of(scenes, is_its_file) && std::ranges::count(heading.failures, failure) == 0)
      heading.failures.push_back(failure);
  }
}

/// It holds the game's meshes and textures, which a site without 3D is meant not to publish. Pages that have not been
/// written again still need theirs.
void remove_earlier_3d(Session& session, OutputFolder& folder, std::span<const report::ListedPage> pages,
                       std::span<const std::optional<ManifestItem>> items) {
  std::set<std::string> needed;
  for (const report::ListedPage& page : pages) {
    const ManifestItem* earlier = folder.earlier(page.id);
    if (!earlier || std::ranges::any_of(items, [&](const auto& item) { return item && item->id == page.id; })) continue;
    for (const OutputRecord& output : earlier->outputs) {
      if (report::is_3d_data(output.path)) needed.insert(output.path);
    }
  }
  folder.remove_earlier([&](const std::string& path) {
    return (report::is_3d_data(path) && !needed.contains(path)) ||
           (report::is_shared_by_3d_views(path) && needed.empty());
  });
  if (!needed.empty())
    session.warn(fmt::format("the site keeps the 3D data of {} that this run has not written; run it on all of them",
                             count_of(needed.size(), "page")));
}

/// Each is written by the first scene that needs it, and belongs to the index's item.
class SharedTextures {
 public:
  bool claim(const std::string& path) {
    const std::lock_guard lock(mutex_);
    return written_.try_emplace(path).second;
  }

  void write(OutputFolder& folder, std::span<const NamedBytes> files) {
    const std::vector<OutputRecord> records = folder.write_together(files);
    const std::lock_guard lock(mutex_);
    for (const OutputRecord& record : records) written_[record.path] = record;
  }

  void list(std::vector<OutputRecord>& outputs) const {
    for (const auto& [path, record] : written_) {
      if (record) outputs.push_back(*record);
    }
  }

 private:
  std::mutex mutex_;
  std::map<std::string, std::optional<OutputRecord>> written_;
};

}  // namespace

FolderResult write_report(const InputOptions& input, const OutputOptions& output, const ReportOptions& options,
                          Observer& observer) {
  Session session(input, observer, output.path);
  ImageStore images(ImageNeed::pixels, report::kLongestTextureSide);
  const std::vector<SceneRef> scenes = session.require_scenes();
  if (scenes.empty()) return {session.finish(0)};
  OutputFolder folder(to_path(output.path), "report", output.force, session.sources());
  std::vector<fs::path> given = session.sources().given;
  given.push_back(folder.root());
  const LocalPaths local(given);
  std::map<std::string, std::string> paths;
  for (const SceneRef& scene : scenes) paths[scene.id] = folder.namer().claim(report::page_path(scene.id));

  // The index is the item after the scenes.
  std::vector<std::optional<ManifestItem>> items(scenes.size() + 1);
  std::vector<report::ListedPage> pages(scenes.size());
  SharedTextures textures;
  session.for_each("Drawing", scenes, [&](std::size_t i) {
    const SceneRef& ref = scenes[i];
    const LoadedScene loaded = session.load(ref, images);
    if (!output.force) check_is_no_worse(session, folder, loaded);
    const std::vector<std::string> warnings = local.removed_from(loaded.warnings);
    const std::vector<std::string> damage = local.removed_from(messages_of(loaded.damage));
    report::PageOptions page_options{
        paths.at(ref.id), paths.contains(loaded.scene.sky) ? paths.at(loaded.scene.sky) : "", warnings, damage};
    if (options.has_3d) page_options.claim_texture = [&](const std::string& path) { return textures.claim(path); };
    report::ScenePage page = report::make_scene_page(loaded, page_options);
    textures.write(folder, page.textures);
    items[i] = {.id = ref.id,
                .sources = shortfalls_of(loaded, /*and_missing=*/true),
                .outputs = folder.write_together(page.files),
                .warnings = warnings};
    pages[i] = {ref.id, page_options.path, std::move(page.files.back().bytes)};
  });
  std::erase_if(pages, [](const report::ListedPage& page) { return page.path.empty(); });
  if (!pages.empty()) {
    Heading heading{title_of(session.inputs()), local.removed_from(messages_of(session.failures()))};
    if (!input.only.empty() || (!heading.failures.empty() && !output.force)) add_earlier_pages(folder, pages);
    if (!input.only.empty()) add_earlier_heading(folder, scenes, local, heading);
    if (!options.has_3d) remove_earlier_3d(session, folder, pages, items);
    const report::Scripts scripts{options.scripts.page, options.has_3d ? options.scripts.viewer : ""};
    ManifestItem& index = items.back().emplace(ManifestItem{.id = kIndexId, .summary = heading.title});
    for (const std::string& failure : heading.failures) index.sources.push_back({"failure", failure});
    index.outputs =
        folder.write_together(report::make_index(heading.title, std::move(pages), heading.failures, scripts));
    textures.list(index.outputs);
  }
  return finish_writing(session, folder, std::move(items), &local);
}

}  // namespace paddock
