#pragma once

#include "paddock/census/census_output.h"
#include "paddock/pipeline/observer.h"
#include "paddock/pipeline/options.h"
#include "paddock/text/json.h"

/// The runs that only look, and write nothing.
namespace paddock {

struct EntryList : RunResult {
  struct Item {
    std::string path;
    std::uint64_t size = 0;
  };
  std::vector<Item> entries;
};
/// Reads only the indexes of archives.
EntryList list_entries(const InputOptions& input, Observer& observer);

struct SceneList : RunResult {
  struct Item {
    std::string id, format, source;
    std::string sky;    ///< The id of its sky, if any.
    std::string entry;  ///< Its file's path within the input, as `extract` has it.
    MenuEntry menu;
  };
  std::vector<Item> scenes;
};
/// Reads no scene.
SceneList list_scenes(const InputOptions& input, Observer& observer);

/// Each is an object of schemas/info.schema.json.
struct Description : RunResult {
  std::vector<Json> inputs, scenes;
};
Description describe_inputs(const InputOptions& input, Observer& observer);

struct CensusResult : RunResult {
  std::vector<SceneCensus> scenes;
};
CensusResult count_faces(const InputOptions& input, Observer& observer);

}  // namespace paddock
