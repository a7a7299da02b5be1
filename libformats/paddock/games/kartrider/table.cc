#include "paddock/games/kartrider/table.h"

#include <algorithm>
#include <cassert>

#include "paddock/formats/bml/bml.h"

namespace paddock::kartrider {
namespace {

bool is_row_key(std::string_view name) {
  constexpr std::array<std::string_view, 6> kKeys{"id", "folder", "name", "refId", "itemId", "n"};
  return std::ranges::any_of(kKeys, [&](std::string_view key) { return same_ignoring_case(key, name); });
}

std::string row_key(std::string_view tag, std::string_view key, std::string_view value) {
  return fold_case(fmt::format("{} {} {}", tag, key, trim(value)));
}

}  // namespace

Table::Table(XmlElement root) : root_(std::make_unique<XmlElement>(std::move(root))) { add_rows(*root_); }

void Table::add_rows(const XmlElement& element) {
  rows_.push_back(&element);
  for (const auto& [name, value] : element.attributes) {
    if (is_row_key(name)) by_key_[row_key(element.name, name, value)].push_back(&element);
  }
  for (const XmlElement& child : element.children) add_rows(child);
}

TablePtr Table::of(const File* file, const ReadOptions& options) {
  static const auto kEmpty = std::make_shared<const Table>();
  if (!file) return kEmpty;
  return file->folder->cached("table " + file->label(), [&] {
    try {
      return Table(bml::read_text_or_binary(*file, options));
    } catch (const Error& error) {
      return Table(error);
    }
  });
}

std::span<const XmlElement* const> Table::find_all(std::string_view tag, std::string_view key,
                                                   std::string_view value) const {
  assert(is_row_key(key));
  const auto found = by_key_.find(row_key(tag, key, value));
  return found == by_key_.end() ? std::span<const XmlElement* const>() : found->second;
}

const XmlElement* Table::find(std::string_view tag, std::string_view key, std::string_view value) const {
  const auto rows = find_all(tag, key, value);
  return rows.empty() ? nullptr : rows.front();
}

TablePtr read_table(Importer& importer, const std::string& kind) {
  TablePtr table = Table::of(importer.find(kind), importer.options());
  if (table->failure()) importer.report_loss(*table->failure());
  return table;
}

std::string trimmed(std::string_view text) {
  constexpr std::string_view kWideSpace = "\u3000";
  for (text = trim(text); text.starts_with(kWideSpace); text = trim(text)) text.remove_prefix(kWideSpace.size());
  for (; text.ends_with(kWideSpace); text = trim(text)) text.remove_suffix(kWideSpace.size());
  return std::string(text);
}

bool LayeredRow::exists() const {
  return std::ranges::any_of(rows_, [](const XmlElement* row) { return row != nullptr; });
}

std::string LayeredRow::attribute(std::string_view name) const {
  for (const XmlElement* row : rows_) {
    if (const std::string* value = row ? find_attribute(row->attributes, name) : nullptr) return trimmed(*value);
  }
  return {};
}

}  // namespace paddock::kartrider
