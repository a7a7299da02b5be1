#pragma once

#include "play/game_data.h"
#include "play/solids.h"

namespace paddock::drive {

/// What the models of a vehicle and its rider follow, besides the vehicle's Presentation.
struct Going {
  double seconds = 0;
  float reversing = 0;  ///< From 0 to 1.
};

/// A character in its driving clips.
class Rider {
 public:
  Rider(play::LoadedScene loaded, std::optional<Rgba> paint);

  /// `view` is from within its seat. `steering` runs from -1, full right, to 1.
  void draw(raster::Painter& painter, View view, float steering, const Going& going, bool blended) const;

 private:
  std::uint32_t clip_for(std::string_view use) const;

  play::LoadedScene loaded_;
  DrawList draw_list_;
  std::uint32_t drive_, left_, right_, reverse_;
};

}  // namespace paddock::drive
