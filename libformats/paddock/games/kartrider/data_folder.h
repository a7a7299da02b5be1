#pragma once

#include <string_view>

#include "paddock/import/game.h"

namespace paddock::kartrider {

/// Whether a folder at the top of a client has that name, with or without its closing underscore.
bool is_group_name(std::string_view name);

/// These are the members of Game.
std::set<std::size_t> mount_archives(Folder& folder, const ArchivePtr& files, const MountNotes& notes);
std::optional<std::vector<std::string>> place_archive(const std::string& file_name, const Format& format);

}  // namespace paddock::kartrider
