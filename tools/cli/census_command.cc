#include "census/census_output.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/session.h"
#include "json/json.h"

namespace paddock {

ExitStatus run_census(const Options& options) {
  Session session(options, ImageNeed::none);
  const std::vector<SceneRef> refs = session.require_scenes();
  std::vector<SceneCensus> scenes(refs.size());
  session.for_each("Counting", refs, [&](std::size_t i) {
    const LoadedScene loaded = session.load(refs[i]);
    scenes[i] = {refs[i].id, loaded.classification.rule_set, take_census(loaded)};
  });
  std::erase_if(scenes, [](const SceneCensus& scene) { return scene.rule_set.empty(); });

  if (options.json) {
    Json json = census_json(scenes, options.by_scene);
    json["failures"] = session.failures();
    print(json_text(json));
  } else if (!scenes.empty()) {
    print(options.csv ? census_csv(scenes, options.by_scene) : census_table(scenes, options.by_scene));
  }
  return session.status(scenes.size());
}

}  // namespace paddock
