#include "paddock/text/table.h"

#include <algorithm>

#include "paddock/base/text.h"

namespace paddock {
namespace {

std::string csv_cell(std::string text, bool numeric) {
  text = printable_lines(text);
  if (!numeric && !text.empty() && std::string_view("=+-@\t\r").find(text.front()) != std::string_view::npos)
    text.insert(0, 1, '\'');
  if (text.find_first_of("\",;\r\n") == std::string::npos && trim(text) == text) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace

std::string Table::text() const {
  std::vector<std::vector<std::string>> lines(1);
  std::vector<std::size_t> widths(columns_.size());
  for (const auto& row : rows_) {
    auto& line = lines.emplace_back();
    for (std::size_t c = 0; c < row.size(); ++c)
      widths[c] = std::max(widths[c], display_width(line.emplace_back(printable(row[c]))));
  }
  for (std::size_t c = 0; c < columns_.size(); ++c) {
    lines[0].push_back(printable(columns_[c].title));
    if (widths[c] > 0) widths[c] = std::max(widths[c], display_width(lines[0].back()));
  }

  std::string out;
  for (const auto& cells : lines) {
    std::string line;
    for (std::size_t c = 0; c < cells.size(); ++c) {
      if (widths[c] == 0) continue;
      const std::string padding(widths[c] - display_width(cells[c]), ' ');
      line += (columns_[c].numeric ? padding + cells[c] : cells[c] + padding) + "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    if (!line.empty()) out += line + '\n';
  }
  return out;
}

std::string Table::csv() const {
  std::vector<std::string> cells;
  cells.reserve(columns_.size());
  for (const Column& column : columns_) cells.push_back(csv_cell(column.title, false));
  std::string out = join(cells, ",") + '\n';
  for (const auto& row : rows_) {
    for (std::size_t c = 0; c < row.size(); ++c) cells[c] = csv_cell(row[c], columns_[c].numeric);
    out += join(cells, ",") + '\n';
  }
  return out;
}

}  // namespace paddock
