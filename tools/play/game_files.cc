#include "play/game_files.h"

#include "paddock/registry/built_in.h"
#include "paddock/scene/pack_notes.h"
#include "play/game_data.h"

namespace paddock::play {

GameFiles::GameFiles(pdk::Pack pack, std::string_view scene_id, std::span<const GameFacts> stated,
                     std::string_view handling)
    : pack_(std::move(pack)) {
  for (const GameFacts& facts : stated) (facts.handling == handling ? own_ : others_).push_back(facts.files);
  // A level from elsewhere states nothing, and borrows what a game usually has.
  for (const Game* game : built_in_registry().games) {
    if (game->files_for) (game->facts.handling == handling ? own_ : others_).push_back(game->files_for(scene_id));
  }
}

std::vector<std::uint32_t> GameFiles::find(const Roles& roles, FileRole role) const {
  std::vector<std::uint32_t> all;
  // One that was added from a lone archive lacks its folders. A name that says enough will then do.
  for (const bool by_name_alone : {false, true}) {
    for (const auto& [its_role, glob] : roles) {
      const std::string name = glob.substr(glob.rfind('/') + 1);
      if (its_role != role || (by_name_alone && name.starts_with('*')) || (!all.empty() && !takes_every_match(role)))
        continue;
      const std::vector<std::uint32_t> blobs = find_blobs(pack_, by_name_alone ? "*/" + name : glob);
      all.insert(all.end(), blobs.begin(), blobs.end());
    }
    if (!all.empty()) break;
  }
  return all;
}

std::vector<std::uint32_t> GameFiles::first_found(const std::vector<Roles>& sources, FileRole role) const {
  for (const Roles& roles : sources) {
    if (std::vector<std::uint32_t> blobs = find(roles, role); !blobs.empty()) return blobs;
  }
  return {};
}

std::vector<std::uint32_t> GameFiles::of_any_game(FileRole role) const {
  const std::vector<std::uint32_t> blobs = of_own_game(role);
  return blobs.empty() ? first_found(others_, role) : blobs;
}

std::vector<RoleFiles> usual_files(std::string_view scene_id) {
  std::vector<RoleFiles> files;
  for (const Game* game : built_in_registry().games) {
    if (game->files_for) std::ranges::copy(game->files_for(scene_id), std::back_inserter(files));
  }
  return files;
}

std::vector<RoleFiles> usual_pictures(std::string_view scene_id) {
  std::vector<RoleFiles> pictures = usual_files(scene_id);
  std::erase_if(pictures, [](const RoleFiles& files) { return !is_picture(files.role); });
  return pictures;
}

std::optional<VehiclePart> vehicle_part_of(const pdk_scene* scene, std::string_view id) {
  if (const std::optional<VehiclePart> stated = game_facts_of(scene).part) return stated;
  for (const Game* game : built_in_registry().games) {
    if (const auto part = game->vehicle_part_of ? game->vehicle_part_of(id) : std::nullopt) return part;
  }
  return std::nullopt;
}

}  // namespace paddock::play
