#pragma once

#include "paddock/games/kartrider/client.h"

namespace paddock::kartrider {

enum class ItemKind : std::uint8_t { character, kart };

/// What lies under a skin.
struct PaintColors {
  Rgba base{0xD8, 0x32, 0x28, 0xFF};  ///< Where the game does not say, a red.
  std::optional<Rgba> high;           ///< For the light parts of `0.png`. Without it, they keep their own colour.
};

/// A later client's table of items, with its region's laid over it.
class ItemTable {
 public:
  ItemTable(TablePtr common, TablePtr regional) : common_(std::move(common)), regional_(std::move(regional)) {}
  explicit ItemTable(const Client& client)
      : ItemTable(client.table(client.item_table()), client.table(client.regional_item_table())) {}
  /// The importer's own, with damage reported.
  static ItemTable read(Importer& importer);

  /// The first item whose folder that is.
  LayeredRow item(ItemKind kind, const std::string& folder) const;
  /// An item's own, but with `paint`, if the user has given that, for their base.
  PaintColors colors_of(ItemKind kind, const std::string& folder, std::optional<Rgba> paint) const;
  /// Whether it names colours that have no row.
  bool lacks_colors_of(ItemKind kind, const std::string& folder) const;
  /// The name under which `shop` sells it; empty if it does not.
  std::string title_of(ItemKind kind, const std::string& folder, const Table& shop) const;

 private:
  LayeredRow row(std::string_view tag, const std::string& id) const;
  /// Several items may share a folder.
  std::vector<LayeredRow> items(ItemKind kind, const std::string& folder) const;

  TablePtr common_, regional_;
};

}  // namespace paddock::kartrider
