#pragma once

#include "drive/best_laps.h"
#include "drive/lineup.h"
#include "drive/minimap.h"
#include "paddock/driving/race.h"

namespace paddock::drive {

/// The figures and messages over a race.
class Hud {
 public:
  /// The lineup and the race must outlive it.
  Hud(const pdk::Pack& pack, const Lineup& lineup, const Race& race, std::string title);

  void draw(play::Display& display, const BestLaps& best_laps) const;
  /// The colour of each class.
  void draw_legend(play::Display& display, float left) const;
  /// Returns the height at which the table ends.
  float draw_results(play::Display& display, const BestLaps& best_laps) const;
  void draw_keys(play::Display& display, float top) const;

 private:
  void draw_times(play::Display& display, const BestLaps& best_laps) const;
  void draw_speed(play::Display& display) const;
  void draw_boosters(play::Display& display) const;
  void draw_message(play::Display& display, const BestLaps& best_laps) const;
  void point_to_gate(play::Display& display, std::uint32_t gate) const;
  bool skates() const { return race_.player().status().skate_state.has_value(); }
  raster::Color color_of(std::size_t racer) const;

  const Lineup& lineup_;
  const Race& race_;
  std::string title_;  ///< The track's.
  Minimap minimap_;
  std::vector<play::BlobPicture> gauge_;  ///< Mechanix's own, from slow to fast.
};

}  // namespace paddock::drive
