#include "play/game_files.h"

#include "paddock/registry/built_in.h"
#include "play/game_data.h"

namespace paddock::play {

GameFiles::GameFiles(pdk::Pack pack, std::string scene_id, std::string_view handling)
    : pack_(std::move(pack)), scene_id_(std::move(scene_id)) {
  for (const Game* game : built_in_registry().games) {
    if (game->facts.handling == handling) own_game_ = game;
  }
}

std::vector<std::uint32_t> GameFiles::of_game(const Game& game, FileRole role) const {
  for (const auto& [its_role, glob] : game.files_for ? game.files_for(scene_id_) : std::vector<RoleFiles>()) {
    if (its_role != role) continue;
    std::vector<std::uint32_t> blobs = find_blobs(pack_, glob);
    // One that was added from a lone archive lacks its folders. A name that says enough will then do.
    const std::string name = glob.substr(glob.rfind('/') + 1);
    if (blobs.empty() && !name.starts_with('*')) blobs = find_blobs(pack_, "*/" + name);
    if (!blobs.empty()) return blobs;
  }
  return {};
}

std::vector<std::uint32_t> GameFiles::of_own_game(FileRole role) const {
  return own_game_ ? of_game(*own_game_, role) : std::vector<std::uint32_t>();
}

std::vector<std::uint32_t> GameFiles::of_any_game(FileRole role) const {
  std::vector<std::uint32_t> blobs = of_own_game(role);
  for (const Game* game : built_in_registry().games) {
    if (blobs.empty()) blobs = of_game(*game, role);
  }
  return blobs;
}

std::vector<std::string> picture_globs_for(std::string_view scene_id) {
  std::vector<std::string> globs;
  for (const Game* game : built_in_registry().games) {
    for (const auto& [role, glob] : game->files_for ? game->files_for(scene_id) : std::vector<RoleFiles>()) {
      if (is_picture(role)) globs.push_back(glob);
    }
  }
  return globs;
}

std::optional<VehiclePart> vehicle_part_of(std::string_view scene_id) {
  for (const Game* game : built_in_registry().games) {
    if (const auto part = game->vehicle_part_of ? game->vehicle_part_of(scene_id) : std::nullopt) return part;
  }
  return std::nullopt;
}

}  // namespace paddock::play
