#include "cli/commands.h"
#include "cli/console.h"
#include "cli/written.h"
#include "report/report.h"

namespace paddock {

ExitStatus run_report(const Options& options) {
  Session session(options, ImageNeed::pixels);
  const std::vector<SceneRef> scenes = session.require_scenes();
  if (scenes.empty()) return kFailed;
  OutputFolder folder(to_path(options.output), "report", options.force, session.input_paths());
  std::vector<std::string> pages;
  pages.reserve(scenes.size());
  for (const SceneRef& scene : scenes) pages.push_back(folder.namer().claim(report::page_path(scene.id)));

  // The index is the item after the scenes.
  Written written(scenes.size() + 1);
  std::vector<report::Card> cards(scenes.size());
  session.for_each("Drawing", scenes, [&](std::size_t i) {
    const LoadedScene loaded = session.load(scenes[i]);
    report::ScenePage page = report::make_scene_page(loaded, loaded.warnings, pages[i]);
    written.items[i] = {.id = scenes[i].id, .outputs = folder.write_together(page.files), .warnings = loaded.warnings};
    cards[i] = std::move(page.card);
  });
  std::erase_if(cards, [](const report::Card& card) { return card.page.empty(); });
  if (!cards.empty()) {
    const Input& first = session.inputs().front();
    const std::string title = session.inputs().size() > 1 ? count_of(session.inputs().size(), "input")
                              : first.file                ? first.file->name()
                                                          : first.contents->name();
    written.items.back() = {.id = "/",
                            .outputs = folder.write_together(report::make_index(title, cards, session.failures()))};
  }
  const ExitStatus status = finish_writing(session, folder, std::move(written), "page");
  if (!cards.empty() && !options.quiet && !options.json)
    print(fmt::format("Open {} in a browser\n", printable(path_text(folder.root() / "index.html"))));
  return status;
}

}  // namespace paddock
