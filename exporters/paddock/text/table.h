#pragma once

#include <string>
#include <vector>

namespace paddock {

/// Rows of text for a terminal or a spreadsheet. Either way, text from a game stays text.
class Table {
 public:
  struct Column {
    std::string title;
    bool numeric = false;
  };

  explicit Table(std::vector<Column> columns) : columns_(std::move(columns)) {}

  void add(std::vector<std::string> cells) { rows_.push_back(std::move(cells)); }

  /// Aligned by display width. Columns with nothing in them are left out.
  std::string text() const;
  /// RFC 4180. Text that a spreadsheet would run as a formula gets an apostrophe in front.
  std::string csv() const;

 private:
  std::vector<Column> columns_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace paddock
