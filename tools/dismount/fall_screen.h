#pragma once

#include "paddock/ragdoll/fall.h"
#include "play/game_data.h"

namespace paddock::dismount {

/// Lets the player aim, push and watch in a window, again and again. Returns the last fall, if there was one.
std::optional<Fall> play_falls(const play::LoadedScene& ragdoll, const Figure& figure, const Push& first,
                               bool full_screen);

}  // namespace paddock::dismount
