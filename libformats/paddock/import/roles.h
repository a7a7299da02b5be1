#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

/// What a game's files and scenes are for. Programs ask by these, and only the games know the names.
namespace paddock {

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
  last_lap,
  music,
  // Pictures.
  gauge,
  skid_mark
};

constexpr bool is_picture(FileRole role) { return role >= FileRole::gauge; }

struct RoleFiles {
  FileRole role = FileRole::engine;
  std::string glob;  ///< Of whole paths.
};

inline std::vector<std::string> sound_globs_in(const std::vector<RoleFiles>& files) {
  std::vector<std::string> globs;
  for (const RoleFiles& each : files) {
    if (!is_picture(each.role)) globs.push_back(each.glob);
  }
  return globs;
}

/// Something that is mounted on a vehicle. It is only for show, since what it does in its game is not known.
enum class VehiclePart : std::uint8_t { tyres, engine, wing, nitro };

}  // namespace paddock
