#pragma once

#include "paddock/import/format.h"

/// The lines of KartRider's computer drivers. See docs/formats/kartrider-replays.md.
namespace paddock::kap {

extern const Format kFormat;

struct Line {
  std::vector<vec3> points;          ///< In the game's axes.
  std::vector<std::uint16_t> marks;  ///< Places among the points. What they mark is not known.
};

Line read(ByteView bytes, std::string_view file);
Bytes write(const Line& line);

}  // namespace paddock::kap
