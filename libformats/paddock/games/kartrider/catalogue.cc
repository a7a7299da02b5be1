#include "paddock/games/kartrider/catalogue.h"

#include <algorithm>

#include "paddock/formats/bml/bml.h"

namespace paddock::kartrider {
namespace {

const XmlElement* find_row(const XmlElement& catalogue, std::string_view tag,
                           std::initializer_list<std::string_view> keys, std::string_view code) {
  const auto rows = catalogue.find_all(tag);
  for (const std::string_view key : keys) {
    for (const XmlElement* row : rows) {
      if (same_ignoring_case(trim(row->attribute(key)), code)) return row;
    }
  }
  return nullptr;
}

/// The demo keys a row by `folder`; late clients by `id`, with `folder` for remakes.
const XmlElement* track_row(const XmlElement& catalogue, const File& model) {
  return find_row(catalogue, "track", {"id", "folder", "name"}, track_code(model));
}

const XmlElement* reversed_row(const XmlElement& catalogue, const File& model) {
  return find_row(catalogue, "track_rvs", {"refId"}, track_code(model));
}

}  // namespace

std::string without_copy_mark(const std::string& name) { return name.substr(0, name.find(' ')); }

std::string track_code(const File& model) {
  std::string code(extension_of(model.name()) == "1s" ? model.folder->name() : stem_of(model.name()));
  if (fold_case(code).starts_with("track_")) code.erase(0, std::string_view("track_").size());
  return without_copy_mark(code);
}

bool is_reversed(const File& model) { return fold_case(model.name()).find(kReversedMark) != std::string::npos; }

Listing find_listing(const File& catalogue, const File& model, const ReadOptions& options) {
  const auto rows = catalogue.folder->cached("catalogue " + catalogue.label(),
                                             [&] { return bml::read_text_or_binary(catalogue, options); });
  Listing listing;
  for (const XmlElement* row : {is_reversed(model) ? reversed_row(*rows, model) : nullptr, track_row(*rows, model)}) {
    if (!row) continue;
    if (listing.laps.empty()) listing.laps = trim(row->attribute("laps"));
    if (listing.folder.empty()) listing.folder = trim(row->attribute("folder"));
    if (listing.item_box.empty()) listing.item_box = trim(row->attribute("customItemCube"));
    for (const std::string& theme : split(row->attribute("texTheme"), '|')) {
      if (!trim(theme).empty()) listing.themes.emplace_back(trim(theme));
    }
  }
  return listing;
}

bool set_laps(XmlElement& catalogue, const File& model, int laps) {
  auto* row =
      const_cast<XmlElement*>(is_reversed(model) ? reversed_row(catalogue, model) : track_row(catalogue, model));
  if (!row) return false;
  const auto stated =
      std::ranges::find_if(row->attributes, [](const auto& pair) { return same_ignoring_case(pair.first, "laps"); });
  (stated == row->attributes.end() ? row->attributes.emplace_back("laps", "") : *stated).second = std::to_string(laps);
  return true;
}

std::optional<int> read_laps(Importer& importer) {
  constexpr double kMostLaps = 1000;
  const File* file = importer.find("catalogue");
  if (!file) return std::nullopt;
  std::string text;
  importer.read_companion([&] { text = find_listing(*file, importer.file(), importer.options()).laps; });
  const double number = text.empty() ? 0 : parse_number(text).value_or(-1);
  // Modes that are not lap races have 0.
  if (number == 0) return std::nullopt;
  if (number >= 1 && number <= kMostLaps && number == std::floor(number)) return static_cast<int>(number);
  importer.warnings().add(fmt::format("{}: laps=\"{}\" is not a number of laps", file->label(), text));
  return std::nullopt;
}

}  // namespace paddock::kartrider
