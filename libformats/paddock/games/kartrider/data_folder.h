#pragma once

#include <string_view>

#include "paddock/import/game.h"

namespace paddock::kartrider {

/// The folder of a group such as "track" or "theme" directly under `root`, spelt with or without the closing
/// underscore.
const Folder* find_group(const Folder& root, std::string_view group);

/// These are the members of Game.
std::set<std::size_t> mount_archives(Folder& folder, const ArchivePtr& files, const MountNotes& notes);
std::optional<std::vector<std::string>> place_archive(const std::string& file_name, const Format& format);
void find_tracks_and_karts(const Folder& root, SceneSearch& search);

}  // namespace paddock::kartrider
