#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// What a game states of its scenes, so that no program needs to know the game.
namespace paddock {

/// What one of a game's files is for.
enum class FileRole : std::uint8_t {
  engine,          ///< One loop, which is played faster and louder.
  engine_by_revs,  ///< Several loops, whose names go from slow to fast.
  skid,
  crash,
  landing,
  boost,
  wrong_way,
  count_go,
  count_1,
  count_2,
  count_3,
  new_lap,
  last_lap,
  respawn,
  music,
  other_sound,
  // Pictures.
  gauge,
  skid_mark
};

constexpr std::array<std::string_view, 18> kFileRoleNames{
    "engine",  "engine_by_revs", "skid",    "crash",    "landing", "boost", "wrong_way",   "count_go", "count_1",
    "count_2", "count_3",        "new_lap", "last_lap", "respawn", "music", "other_sound", "gauge",    "skid_mark"};

constexpr bool is_picture(FileRole role) { return role >= FileRole::gauge; }

/// For any other role, only the first of its globs that matches anything counts.
constexpr bool takes_every_match(FileRole role) { return role == FileRole::music || role == FileRole::other_sound; }

struct RoleFiles {
  FileRole role = FileRole::engine;
  std::string glob;  ///< Of whole paths.

  bool operator==(const RoleFiles&) const = default;
};

/// Something that is mounted on a vehicle. It is only for show, since what it does in its game is not known.
enum class VehiclePart : std::uint8_t { tyres, engine, wing, nitro };
constexpr std::array<std::string_view, 4> kVehiclePartNames{"tyres", "engine", "wing", "nitro"};

struct GameFacts {
  float metre = 0;       ///< In the game's own units; 0 where that is not known.
  std::string handling;  ///< The name of the one with which its tracks are driven; empty for none.
  /// As a vehicle, it faces -Z, and has neither wheels nor a known origin.
  bool is_bare_body = false;
  std::optional<VehiclePart> part;  ///< Nothing for a whole vehicle, and for any other scene.
  std::vector<RoleFiles> files;     ///< What is heard and shown with it.

  bool operator==(const GameFacts&) const = default;
};

}  // namespace paddock
