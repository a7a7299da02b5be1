#include "cli/commands.h"
#include "cli/console.h"
#include "paddock/pipeline/inspect.h"
#include "paddock/tree/problems.h"

namespace paddock {

ExitStatus run_census(const Options& options) {
  const CensusResult result = count_faces(options.input, console());
  if (options.print.json) {
    Json json = census_json(result.scenes, options.by_scene);
    json["failures"] = messages_of(result.failures);
    print(json_text(json));
  } else if (!result.scenes.empty()) {
    print(options.csv ? census_csv(result.scenes, options.by_scene) : census_table(result.scenes, options.by_scene));
  }
  return status_of(result);
}

}  // namespace paddock
