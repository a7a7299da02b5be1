#pragma once

#include "paddock/games/kartrider/catalogue.h"
#include "paddock/games/kartrider/item_table.h"

/// How the game's menus show the scenes that a search finds. A scene may be wanted by its title, so this comes before
/// its archive is opened. A damaged table is reported if a wanted scene would have used it.
namespace paddock::kartrider {

/// The client of the scenes under `root`. That is another folder if the input is one archive of a game.
Client client_at(const Folder& root, const ReadOptions& options);

bool is_wanted(const SceneSearch& search, const std::string& id, const MenuEntry& menu);

MenuEntry menu_of_track(const Client& client, const TrackKey& track, const std::string& id, SceneSearch& search);
MenuEntry menu_of_item(const Client& client, ItemKind kind, const std::string& folder, const std::string& id,
                       SceneSearch& search);

}  // namespace paddock::kartrider
