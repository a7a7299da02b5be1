#include "cli/commands.h"
#include "cli/console.h"
#include "paddock/pipeline/inspect.h"
#include "paddock/text/table.h"
#include "paddock/tree/problems.h"

namespace paddock {
namespace {

ExitStatus print_scenes(const SceneList& list, bool as_json) {
  Json json = Json::array();
  Table table({{"Scene"}, {"Format"}, {"Source"}, {"Title"}});
  for (const SceneList::Item& scene : list.scenes) {
    json.push_back({{"id", scene.id},
                    {"format", scene.format},
                    {"source", scene.source},
                    {"entry", scene.entry},
                    {"sky", scene.sky.empty() ? Json() : Json(scene.sky)}});
    json.back().update(json_of(scene.menu));
    table.add({scene.id, scene.format, scene.source, scene.menu.title});
  }
  print(as_json ? json_text({{"scenes", json}, {"failures", messages_of(list.failures)}}) : table.text());
  if (list.scenes.empty() && list.failures.empty()) log_note("no scenes");
  return status_of(list);
}

ExitStatus print_entries(const EntryList& list, bool as_json) {
  if (as_json) {
    Json json = Json::array();
    for (const EntryList::Item& entry : list.entries) json.push_back({{"path", entry.path}, {"size", entry.size}});
    print(json_text({{"entries", std::move(json)}, {"failures", messages_of(list.failures)}}));
  } else {
    std::string text;
    for (const EntryList::Item& entry : list.entries)
      text += fmt::format("{:>10}  {}\n", entry.size, printable(entry.path));
    print(text);
    if (list.entries.empty() && list.failures.empty()) log_note("no entries");
  }
  return status_of(list);
}

}  // namespace

ExitStatus run_list(const Options& options) {
  return options.scenes ? print_scenes(list_scenes(options.input, console()), options.print.json)
                        : print_entries(list_entries(options.input, console()), options.print.json);
}

}  // namespace paddock
