#include "paddock/games/kartrider/titles.h"

namespace paddock::kartrider {
namespace {

void report_damage(const Client& client, std::initializer_list<const File*> tables, SceneSearch& search) {
  for (const File* file : tables) {
    if (const TablePtr table = client.table(file); table->failure()) search.problems.add(*table->failure());
  }
}

}  // namespace

Client client_at(const Folder& root, const ReadOptions& options) {
  const Folder* beside = root.on_disk() ? nullptr : root.parent();
  const bool is_lone_archive = beside && !find_member(root, "track", "common") && root.folders().size() == 1;
  return {is_lone_archive ? beside : &root, options};
}

bool is_wanted(const SceneSearch& search, const std::string& id, const MenuEntry& menu) {
  return search.wanted(id) || (!menu.title.empty() && search.wanted(menu.title));
}

MenuEntry menu_of_track(const Client& client, const TrackKey& track, const std::string& id, SceneSearch& search) {
  const File *catalogue = client.catalogue(track.theme()), *locale = client.track_locale();
  MenuEntry menu = find_listing(*client.table(catalogue), *client.table(locale), track).menu;
  menu.theme = title_of_theme(client, track.theme());
  if (is_wanted(search, id, menu)) report_damage(client, {catalogue, locale, client.strings()}, search);
  return menu;
}

MenuEntry menu_of_item(const Client& client, ItemKind kind, const std::string& folder, const std::string& id,
                       SceneSearch& search) {
  MenuEntry menu{ItemTable(client).title_of(kind, folder, *client.table(client.shop()))};
  if (is_wanted(search, id, menu))
    report_damage(client, {client.item_table(), client.regional_item_table(), client.shop()}, search);
  return menu;
}

}  // namespace paddock::kartrider
