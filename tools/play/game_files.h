#pragma once

#include "paddock.hpp"
#include "paddock/import/game.h"

namespace paddock::play {

/// Finds a pack's sounds and pictures by what they are for. Each list is in the order of the names.
class GameFiles {
 public:
  /// `handling` says which game is the race's own.
  GameFiles(pdk::Pack pack, std::string scene_id, std::string_view handling);

  const pdk::Pack& pack() const { return pack_; }
  std::vector<std::uint32_t> of_own_game(FileRole role) const;
  /// Or else of the first game that has any.
  std::vector<std::uint32_t> of_any_game(FileRole role) const;

 private:
  std::vector<std::uint32_t> of_game(const Game& game, FileRole role) const;

  pdk::Pack pack_;
  std::string scene_id_;
  const Game* own_game_ = nullptr;
};

/// Of the pictures that any game shows in a race on that scene.
std::vector<std::string> picture_globs_for(std::string_view scene_id);

/// What a vehicle scene that is no kart is a part of one; nothing for a whole vehicle.
std::optional<VehiclePart> vehicle_part_of(std::string_view scene_id);

}  // namespace paddock::play
