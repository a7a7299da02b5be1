#include "paddock/games/kartrider/catalogue.h"

#include <fmt/core.h>
#include <algorithm>

namespace paddock::kartrider {
namespace {

/// Late clients key a row by `id`. The demo has none, and keys it by `folder`.
const XmlElement* track_row(const Table& list, const std::string& code) {
  if (const XmlElement* row = list.find("track", "id", code)) return row;
  for (const std::string_view key : {"folder", "name"}) {
    for (const XmlElement* row : list.find_all("track", key, code)) {
      if (!find_attribute(row->attributes, "id")) return row;
    }
  }
  return nullptr;
}

const XmlElement* reversed_row(const Table& list, const std::string& code) {
  const XmlElement* row = list.find("track_rvs", "refId", code);
  return row ? row : list.find("track_rvs", "id", code);
}

const XmlElement* own_row(const Table& list, const TrackKey& track) {
  return track.is_reversed ? reversed_row(list, track.code) : track_row(list, track.code);
}

}  // namespace

TrackKey track_key(const File& model, std::string_view part) {
  std::string code(extension_of(model.name()) == "1s" || is_parameter_file(model) ? home_of(model).name()
                                                                                  : stem_of(model.name()));
  if (fold_case(code).starts_with("track_")) code.erase(0, std::string_view("track_").size());
  return {part.empty() ? without_copy_mark(code) : std::string(part),
          fold_case(model.name()).find(kReversedMark) != std::string::npos};
}

Listing find_listing(const Table& catalogue, const Table& locale, const TrackKey& track) {
  const LayeredRow forwards{track_row(locale, track.code), track_row(catalogue, track.code)};
  const LayeredRow backwards = track.is_reversed
                                   ? LayeredRow{reversed_row(locale, track.code), reversed_row(catalogue, track.code)}
                                   : LayeredRow();
  // A folder that has no row is raced only as the track that borrows it.
  const LayeredRow borrower{forwards.exists() ? nullptr : catalogue.find("track", "folder", track.code)};
  const auto own = [&](std::string_view name) {
    const std::string value = backwards.attribute(name);
    return value.empty() ? forwards.attribute(name) : value;
  };
  const auto own_or_borrowed = [&](std::string_view name) { return own(name) + borrower.attribute(name); };

  Listing listing{.has_row = forwards.exists(),
                  .menu = {.title = own("name"),
                           .mode = own("gameType"),
                           .difficulty = as_difficulty(parse_number(own("difficulty")))},
                  .laps = own_or_borrowed("laps"),
                  .folder = own("folder"),
                  .item_box = own("customItemCube"),
                  .music = own("bgmTheme")};
  if (same_ignoring_case(listing.menu.title, track.code)) listing.menu.title.clear();
  for (const LayeredRow* row : {&backwards, &forwards, &borrower}) {
    for (const std::string& theme : split(row->attribute("texTheme"), '|')) {
      if (!trim(theme).empty()) listing.themes.emplace_back(trim(theme));
    }
  }
  return listing;
}

Listing read_listing(Importer& importer) {
  return find_listing(*read_table(importer, "catalogue"), *read_table(importer, "locale"), track_key(importer));
}

std::optional<int> laps_of(const Listing& listing, Importer& importer) {
  constexpr double kMostLaps = 1000;
  const double number = listing.laps.empty() ? 0 : parse_number(listing.laps).value_or(-1);
  // Modes that are not lap races have 0.
  if (number == 0) return std::nullopt;
  if (number >= 1 && number <= kMostLaps && number == std::floor(number)) return static_cast<int>(number);
  importer.warnings().add(fmt::format("in the list of tracks, laps=\"{}\" is not a number of laps", listing.laps));
  return std::nullopt;
}

std::map<std::string, Listing> find_borrowers(Importer& importer) {
  const TablePtr catalogue = read_table(importer, "catalogue"), locale = read_table(importer, "locale");
  const TrackKey lender = track_key(importer);
  std::map<std::string, Listing> borrowers;
  for (const TablePtr& list : {catalogue, locale}) {
    for (const XmlElement* row : list->find_all("track", "folder", lender.code)) {
      const std::string code = trimmed(row->attribute("id"));
      if (!code.empty() && !same_ignoring_case(code, lender.code))
        borrowers[code] = find_listing(*catalogue, *locale, {code, lender.is_reversed});
    }
  }
  return borrowers;
}

bool gives_laps(const Table& list, const TrackKey& track) {
  const XmlElement* row = own_row(list, track);
  return row && find_attribute(row->attributes, "laps");
}

bool has_own_row(const Table& list, const TrackKey& track) { return own_row(list, track) != nullptr; }

bool set_in_row(XmlElement& list, const TrackKey& track, std::string_view name, std::string value) {
  const Table copy(list);
  const auto place = std::ranges::find(copy.rows(), own_row(copy, track));
  if (place == copy.rows().end()) return false;
  // The same place in the list itself.
  std::vector<XmlElement*> rows;
  const std::function<void(XmlElement&)> collect = [&](XmlElement& element) {
    rows.push_back(&element);
    for (XmlElement& child : element.children) collect(child);
  };
  collect(list);
  Attributes& attributes = rows[place - copy.rows().begin()]->attributes;
  const auto stated =
      std::ranges::find_if(attributes, [&](const auto& pair) { return same_ignoring_case(pair.first, name); });
  (stated == attributes.end() ? attributes.emplace_back(name, "") : *stated).second = std::move(value);
  return true;
}

std::string title_of_theme(const Client& client, const std::string& theme) {
  static const std::map<std::string, std::string> kLongerNames{{"mabi", "Mabinogi"}, {"maple", "MapleStory"}};
  const auto longer = kLongerNames.find(fold_case(theme));
  const TablePtr strings = client.table(client.strings());
  const XmlElement* key = strings->find("k", "n", "theme" + (longer == kLongerNames.end() ? theme : longer->second));
  if (!key) return {};
  for (const std::string& region : client.regions()) {
    for (const XmlElement& message : key->children) {
      if (same_ignoring_case(message.attribute("c"), region)) return trimmed(message.attribute("v"));
    }
  }
  return {};
}

}  // namespace paddock::kartrider
