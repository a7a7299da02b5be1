#pragma once

#include "paddock/ragdoll/figure.h"

namespace paddock::dismount {

constexpr int kTickMs = 22;

struct Push {
  std::size_t part = 0;
  double heading = 0, pitch = 0;  ///< Radians. Heading 0 is down the stairs.
  double meter = 0;               ///< 0 is the hardest, and 1 half of that.

  dvec3 direction() const;
};

/// What the game's meter reads so long after it began to pulse (section 3).
inline double meter_at(double seconds) { return std::abs(std::sin(5 * seconds)); }

struct PartState {
  Placement placement;
  double damage = 0;
  double heat = 0;  ///< From 0 to 1: how red it is.
  bool was_hit = false;
};

struct Moment {
  std::vector<PartState> parts;
  double score = 0;
};

/// The figure before the push, and then after each tick.
using Fall = std::vector<Moment>;

Moment at_rest(const Figure& figure);

/// Pushes the figure and keeps the score until the game would end the run (sections 3 and 4). Throws Error.
Fall simulate(const Figure& figure, const Push& push);

}  // namespace paddock::dismount
