#include "paddock/games/mechanix/mechanix.h"

#include "paddock/formats/omt/omt_scene.h"
#include "paddock/games/mechanix/game_folder.h"
#include "paddock/games/mechanix/level.h"

namespace paddock::mechanix {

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
};

const Game kGame{.rule_set = kRules, .find_scenes = find_levels_and_vehicles};

}  // namespace paddock::mechanix
