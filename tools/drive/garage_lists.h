#pragma once

#include "drive/lineup.h"
#include "play/search_list.h"

namespace paddock::drive {

/// The game's own name, and which of a track's variants it is; or else its id.
std::string label_of(const play::ListedScene& scene);

/// Such as "1309 m a lap".
std::string length_text(const Track& track);

/// The game's tracks, and then the test ground.
play::SearchList track_list(const play::GameData& data);
/// With `none` as the title of a first row whose id is empty, unless that title is empty too.
play::SearchList scene_list(const std::vector<play::ListedScene>& scenes, const std::string& none);

}  // namespace paddock::drive
