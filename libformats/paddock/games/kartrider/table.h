#pragma once

#include <unordered_map>

#include "paddock/import/importer.h"

namespace paddock::kartrider {

/// One of the game's XML files, as rows that can be looked up. A client has tens of thousands.
class Table {
 public:
  Table() = default;
  explicit Table(XmlElement root);
  explicit Table(const Error& failure) : failure_(failure) {}

  /// Read once in a run. It is empty for a null file, and for a damaged one.
  static std::shared_ptr<const Table> of(const File* file, const ReadOptions& options);

  /// Every element, in the file's order.
  const std::vector<const XmlElement*>& rows() const { return rows_; }
  /// Those called `tag` whose attribute `key` is `value`, whatever the case and the spaces around it. Only the
  /// attributes by which the game's tables are keyed can be asked for.
  std::span<const XmlElement* const> find_all(std::string_view tag, std::string_view key, std::string_view value) const;
  /// The first, or null.
  const XmlElement* find(std::string_view tag, std::string_view key, std::string_view value) const;
  const std::optional<Error>& failure() const { return failure_; }

 private:
  void add_rows(const XmlElement& element);

  std::unique_ptr<const XmlElement> root_;
  std::vector<const XmlElement*> rows_;
  std::unordered_map<std::string, std::vector<const XmlElement*>> by_key_;
  std::optional<Error> failure_;
};

using TablePtr = std::shared_ptr<const Table>;

/// The scene's companion of that kind. A damaged one is reported, and the scene does without it.
TablePtr read_table(Importer& importer, const std::string& kind);

/// Without the spaces around it, which in a Chinese table may be wide ones.
std::string trimmed(std::string_view text);

/// Rows that lie over one another, the uppermost first. Any may be null.
class LayeredRow {
 public:
  LayeredRow(std::initializer_list<const XmlElement*> rows = {}) : rows_(rows) {}

  bool exists() const;
  /// From the uppermost row that has it, and trimmed. Empty if none does.
  std::string attribute(std::string_view name) const;

 private:
  std::vector<const XmlElement*> rows_;
};

}  // namespace paddock::kartrider
