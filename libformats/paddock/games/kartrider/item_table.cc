#include "paddock/games/kartrider/item_table.h"

#include <algorithm>
#include <set>

namespace paddock::kartrider {
namespace {

struct ItemNames {
  std::string_view tag, color_tag;
  std::string_view shop_category;
};

const ItemNames& names_of(ItemKind kind) {
  static constexpr std::array<ItemNames, 2> kNames{{{"character", "dye", "1"}, {"kart", "color", "3"}}};
  return kNames.at(static_cast<std::size_t>(kind));
}

/// From "A R G B". The paint is opaque whatever its alpha.
std::optional<Rgba> parse_argb(const std::string& text) {
  std::vector<std::string> parts = split(text, ' ');
  std::erase(parts, "");
  if (parts.size() != 4) return std::nullopt;
  Rgba color{0, 0, 0, 255};
  for (std::size_t channel = 0; channel < 3; ++channel) {
    const double value = parse_number(parts[channel + 1]).value_or(-1);
    if (value < 0 || value > 255) return std::nullopt;
    color[channel] = static_cast<std::uint8_t>(value);
  }
  return color;
}

}  // namespace

ItemTable ItemTable::read(Importer& importer) {
  TablePtr common = read_table(importer, "item_table");
  return {std::move(common), read_table(importer, "regional_item_table")};
}

LayeredRow ItemTable::row(std::string_view tag, const std::string& id) const {
  return {regional_->find(tag, "id", id), common_->find(tag, "id", id)};
}

std::vector<LayeredRow> ItemTable::items(ItemKind kind, const std::string& folder) const {
  const std::string_view tag = names_of(kind).tag;
  std::vector<LayeredRow> rows;
  std::set<std::string> ids;
  for (const TablePtr& table : {common_, regional_}) {
    for (const XmlElement* named : table->find_all(tag, "name", folder)) {
      if (!ids.insert(trimmed(named->attribute("id"))).second) continue;
      // The region may have given that id another folder.
      if (LayeredRow merged = row(tag, named->attribute("id")); same_ignoring_case(merged.attribute("name"), folder))
        rows.push_back(std::move(merged));
    }
  }
  return rows;
}

LayeredRow ItemTable::item(ItemKind kind, const std::string& folder) const {
  const std::vector<LayeredRow> rows = items(kind, folder);
  return rows.empty() ? LayeredRow() : rows.front();
}

PaintColors ItemTable::colors_of(ItemKind kind, const std::string& folder, std::optional<Rgba> paint) const {
  const LayeredRow color = row(names_of(kind).color_tag, item(kind, folder).attribute("orgColorId"));
  return {paint ? *paint : parse_argb(color.attribute("base")).value_or(PaintColors().base),
          parse_argb(color.attribute("high"))};
}

bool ItemTable::lacks_colors_of(ItemKind kind, const std::string& folder) const {
  const std::string id = item(kind, folder).attribute("orgColorId");
  return !id.empty() && id != "0" && !row(names_of(kind).color_tag, id).exists();
}

std::string ItemTable::title_of(ItemKind kind, const std::string& folder, const Table& shop) const {
  for (const LayeredRow& candidate : items(kind, folder)) {
    for (const XmlElement* offer : shop.find_all("item", "itemId", candidate.attribute("id"))) {
      if (trim(offer->attribute("itemCatId")) == names_of(kind).shop_category)
        return trimmed(offer->attribute("itemName"));
    }
  }
  return {};
}

}  // namespace paddock::kartrider
