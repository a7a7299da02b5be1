#pragma once

#include "paddock/ragdoll/fall.h"
#include "play/desktop.h"
#include "play/game_data.h"

namespace paddock::dismount {

struct Throw {
  Push push;
  Fall fall;
};

/// Lets the player aim, push and watch in a window, again and again. The meter pulses unless it is to be held at that
/// of `first`. Returns the last fall, if there was one.
std::optional<Throw> play_falls(play::Desktop& desktop, const play::LoadedScene& ragdoll, const Figure& figure,
                                const Push& first, bool holds_meter);

}  // namespace paddock::dismount
