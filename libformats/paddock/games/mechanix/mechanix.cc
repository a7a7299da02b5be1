#include "paddock/games/mechanix/mechanix.h"

#include "paddock/formats/omt/omt_scene.h"
#include "paddock/games/mechanix/game_folder.h"
#include "paddock/games/mechanix/level.h"

namespace paddock::mechanix {

std::vector<RoleFiles> files_for(std::string_view id) {
  // Only the engine's names are published. The others are guesses.
  std::vector<RoleFiles> files{{FileRole::engine_by_revs, "*sounds/carloop*.wav"},
                               {FileRole::skid, "*sounds/*skid*.wav"},
                               {FileRole::crash, "*sounds/*crash*.wav"},
                               {FileRole::gauge, "*hud/canvases/*"}};
  // A level has the music of its number.
  const std::size_t number = id.find_last_not_of("0123456789") + 1;
  if (id.substr(0, number).ends_with("level"))
    files.push_back({FileRole::music, "*music" + std::string(id.substr(number)) + "/sounds/*.wav"});
  return files;
}

/// A guess: the names of the parts are not published.
std::optional<VehiclePart> vehicle_part_of(std::string_view id) {
  static const std::array<std::pair<Glob, VehiclePart>, 7> kWords{{{Glob("*t[iy]re*"), VehiclePart::tyres},
                                                                   {Glob("*wheel*"), VehiclePart::tyres},
                                                                   {Glob("*engine*"), VehiclePart::engine},
                                                                   {Glob("*motor*"), VehiclePart::engine},
                                                                   {Glob("*[!s]wing*"), VehiclePart::wing},
                                                                   {Glob("*spoiler*"), VehiclePart::wing},
                                                                   {Glob("*nitro*"), VehiclePart::nitro}}};
  for (const auto& [glob, part] : kWords) {
    if (glob.matches(" " + split(id, '/').back())) return part;
  }
  return std::nullopt;
}

const Format kOmtFormat{
    .name = "OMT",
    .detect = [](const Probe& probe) { return omt::find_signature(probe.head).has_value(); },
    .own_extensions = "omt",
    .open = [](const SourcePtr& source, const std::string&, const ReadOptions& options) -> ArchivePtr {
      return omt::open_database(source, options);
    },
    .import = import_omt,
    .default_scale = 1 / kCentimetres,
    .scenes_in =
        [](const File& file, const ReadOptions& options) {
          return std::vector<ScenePart>(omt::open_database(file.open(), options)->by_id(omt::kShapeType).empty() ? 0
                                                                                                                 : 1);
        },
};

const Game kGame{.rule_set = kRules,
                 .facts = {.metre = kCentimetres, .handling = "mechanix"},
                 .find_scenes = find_levels_and_vehicles,
                 .files_for = files_for,
                 .vehicle_part_of = vehicle_part_of};

}  // namespace paddock::mechanix
