#pragma once

#include "paddock/import/format.h"

/// KartRider's replays. See docs/formats/kartrider-replays.md.
namespace paddock::ksv {

extern const Format kFormat;

/// In the Scene's axes.
struct Sample {
  double seconds = 0;
  dvec3 position{0};
  quat orientation{1, 0, 0, 0};
  int boost = 0;  ///< 0 for none.
  bool is_drifting = false;
};

struct Player {
  std::uint16_t character = 0, kart = 0;  ///< Their ids in the item table.
  std::uint8_t grid_slot = 0;
  std::vector<Sample> samples;
};

/// It leaves out all that could name a person: accounts, names, clubs, number plates, the title and the description.
struct Replay {
  int version = 0;
  std::string track;  ///< The game's id, such as "china_R01_rvs".
  std::uint8_t race = 0;
  std::optional<std::uint8_t> speed_class;
  std::uint32_t best_time_ms = 0;
  std::vector<Player> players;
};

Replay read(ByteView bytes, std::string_view file);

}  // namespace paddock::ksv
