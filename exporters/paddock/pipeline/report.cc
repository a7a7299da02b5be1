#include "paddock/pipeline/report.h"

#include "paddock/output/output_folder.h"
#include "paddock/pipeline/session.h"
#include "paddock/report/report.h"

namespace paddock {

FolderResult write_report(const InputOptions& input, const OutputOptions& output, Observer& observer) {
  Session session(input, observer, output.path);
  // No picture of a report could show more.
  constexpr std::uint32_t kLongestSide = 1024;
  ImageStore images(ImageNeed::pixels, kLongestSide);
  const std::vector<SceneRef> scenes = session.require_scenes();
  if (scenes.empty()) return {session.finish(0)};
  OutputFolder folder(to_path(output.path), "report", output.force, session.sources());
  std::vector<std::string> pages;
  pages.reserve(scenes.size());
  for (const SceneRef& scene : scenes) pages.push_back(folder.namer().claim(report::page_path(scene.id)));

  // The index is the item after the scenes.
  std::vector<std::optional<ManifestItem>> items(scenes.size() + 1);
  std::vector<report::Card> cards(scenes.size());
  session.for_each("Drawing", scenes, [&](std::size_t i) {
    const LoadedScene loaded = session.load(scenes[i], images);
    report::ScenePage page = report::make_scene_page(loaded, loaded.warnings, pages[i]);
    items[i] = {.id = scenes[i].id, .outputs = folder.write_together(page.files), .warnings = loaded.warnings};
    cards[i] = std::move(page.card);
  });
  std::erase_if(cards, [](const report::Card& card) { return card.page.empty(); });
  if (!cards.empty()) {
    const Input& first = session.inputs().front();
    const std::string title = session.inputs().size() > 1 ? count_of(session.inputs().size(), "input")
                              : first.file                ? first.file->name()
                                                          : first.contents->name();
    items.back() = {
        .id = "/", .outputs = folder.write_together(report::make_index(title, cards, messages_of(session.failures())))};
  }
  return finish_writing(session, folder, std::move(items));
}

}  // namespace paddock
