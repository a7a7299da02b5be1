#pragma once

#include <span>
#include "paddock.hpp"
#include "paddock/scene/game_facts.h"

namespace paddock::play {

/// Finds a pack's sounds and pictures by what they are for. Each list is in the order of the names.
class GameFiles {
 public:
  /// `handling` says which game is the race's own. What the scenes have `stated` comes first, in that order,
  /// if they are of that game.
  GameFiles(pdk::Pack pack, std::string_view scene_id, std::span<const GameFacts> stated, std::string_view handling);

  const pdk::Pack& pack() const { return pack_; }
  std::vector<std::uint32_t> of_own_game(FileRole role) const { return first_found(own_, role); }
  /// Or else of the first game that has any.
  std::vector<std::uint32_t> of_any_game(FileRole role) const;

 private:
  using Roles = std::vector<RoleFiles>;

  std::vector<std::uint32_t> first_found(const std::vector<Roles>& sources, FileRole role) const;
  std::vector<std::uint32_t> find(const Roles& roles, FileRole role) const;

  pdk::Pack pack_;
  std::vector<Roles> own_, others_;
};

/// What any game plays and shows in a race on that scene.
std::vector<RoleFiles> usual_files(std::string_view scene_id);
/// The pictures that any game shows in a race on that scene.
std::vector<RoleFiles> usual_pictures(std::string_view scene_id);

/// What a vehicle scene that is no kart is a part of one; nothing for a whole vehicle.
std::optional<VehiclePart> vehicle_part_of(const pdk_scene* scene, std::string_view id);

}  // namespace paddock::play
