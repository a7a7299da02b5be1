#pragma once

#include "paddock/games/kartrider/one_s_animation.h"

namespace paddock::kartrider {

/// One of the files f00.1s, f01.1s and so on.
struct Clip {
  std::string name;
  one_s::Document document;
  one_s::TimeRange range;

  const one_s::Sequence& sequence() const { return static_cast<const one_s::Sequence&>(*document.root); }
  /// With no channels yet.
  Cycle cycle() const;
};

/// The scene's own and those that it shares, in the order of their names. A damaged one is reported and left out.
std::vector<Clip> read_clips(Importer& importer, bool are_a_karts);

/// Does nothing for a cycle with no channels.
void add_clip(Scene& scene, const Clip& clip, Cycle cycle);

}  // namespace paddock::kartrider
