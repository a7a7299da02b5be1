#include "paddock/games/mechanix/mechanix.h"

#include "paddock/formats/omt/omt_scene.h"
#include "paddock/games/mechanix/game_folder.h"
#include "paddock/games/mechanix/level.h"

namespace paddock::mechanix {

namespace {

std::vector<std::string> sounds_of_level(std::string_view id) {
  // Only the engine's names are published. The other two are guesses.
  std::vector<std::string> globs{"*sounds/carloop*.wav", "*sounds/*skid*.wav", "*sounds/*crash*.wav"};
  const std::size_t number = id.find_last_not_of("0123456789") + 1;
  if (id.substr(0, number).ends_with("level"))
    globs.push_back("*music" + std::string(id.substr(number)) + "/sounds/*.wav");
  return globs;
}

}  // namespace

const Format kOmtFormat{
    .name = "OMT",
    .detect = [](const Probe& probe) { return omt::find_signature(probe.head).has_value(); },
    .own_extensions = "omt",
    .open = [](const SourcePtr& source, const std::string&, const ReadOptions& options) -> ArchivePtr {
      return omt::open_database(source, options);
    },
    .import = import_omt,
    .default_scale = 0.01F,
    .scenes_in =
        [](const File& file, const ReadOptions& options) {
          return std::vector<ScenePart>(omt::open_database(file.open(), options)->by_id(omt::kShapeType).empty() ? 0
                                                                                                                 : 1);
        },
    .sounds_of = sounds_of_level,
};

const Game kGame{.rule_set = kRules, .find_scenes = find_levels_and_vehicles};

}  // namespace paddock::mechanix
