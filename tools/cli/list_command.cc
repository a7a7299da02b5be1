#include "cli/commands.h"
#include "cli/console.h"
#include "cli/entries.h"
#include "json/json.h"
#include "text/table.h"

namespace paddock {
namespace {

ExitStatus list_scenes(Session& session) {
  const std::vector<SceneRef> scenes = session.find_scenes();
  Json json = Json::array();
  Table table({{"Scene"}, {"Format"}, {"Source"}});
  for (const SceneRef& scene : scenes) {
    json.push_back({{"id", scene.id},
                    {"format", scene.format->name},
                    {"source", scene.file->label()},
                    {"sky", scene.sky.empty() ? Json() : Json(scene.sky)}});
    table.add({scene.id, std::string(scene.format->name), scene.file->label()});
  }
  print(session.options().json ? json_text({{"scenes", json}, {"failures", session.failures()}}) : table.text());
  if (scenes.empty() && session.failures().empty()) log_note("no scenes");
  return session.status(scenes.size());
}

}  // namespace

ExitStatus run_list(const Options& options) {
  Session session(options, ImageNeed::none);
  if (options.scenes) return list_scenes(session);
  const std::vector<ListedFile> entries = list_entries(session, options.only, "--only");
  if (options.json) {
    Json json = Json::array();
    for (const ListedFile& entry : entries)
      json.push_back({{"path", join(entry.path, "/")}, {"size", entry.file->size()}});
    print(json_text({{"entries", std::move(json)}, {"failures", session.failures()}}));
  } else {
    std::string text;
    for (const ListedFile& entry : entries)
      text += fmt::format("{:>10}  {}\n", entry.file->size(), printable(join(entry.path, "/")));
    print(text);
    if (entries.empty() && session.failures().empty()) log_note("no entries");
  }
  return session.status(entries.size());
}

}  // namespace paddock
