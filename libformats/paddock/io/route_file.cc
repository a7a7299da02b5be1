#include "paddock/io/route_file.h"

#include <algorithm>

#include "paddock/base/error.h"
#include "paddock/base/text.h"
#include "paddock/io/encoding.h"

namespace paddock {
namespace {

using Cells = std::vector<std::string>;

char separator_of(std::string_view line) {
  for (const char candidate : {'\t', ';', '|', ','}) {
    if (line.find(candidate) != std::string_view::npos) return candidate;
  }
  return ' ';
}

Cells cells_of(std::string_view line, char separator) {
  Cells cells(1);
  bool quoted = false;
  for (const char32_t code : code_points(line)) {
    if (code == '"') {
      quoted = !quoted;
    } else if (code != static_cast<char32_t>(separator) || quoted) {
      // Word processors and spreadsheets put in no-break spaces and true minus signs.
      append_utf8(cells.back(), code == 0xA0 ? U' ' : code == 0x2212 ? U'-' : code);
    } else if (separator != ' ' || !cells.back().empty()) {
      cells.emplace_back();
    }
  }
  for (std::string& cell : cells) cell = fold_case(trim(cell));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

std::optional<float> number_in(std::string cell, char separator) {
  // Among commas, a quoted "1,234" could be either a fraction or a thousand.
  const bool ambiguous = separator == ',' && cell.size() - cell.find(',') == 4;
  if (!ambiguous && std::ranges::count(cell, ',') == 1) std::ranges::replace(cell, ',', '.');
  const std::optional<double> value = parse_number(cell);
  return value && std::abs(*value) <= limits::kCoordinate ? std::optional(static_cast<float>(*value)) : std::nullopt;
}

std::optional<std::array<std::size_t, 3>> header_columns(const Cells& cells) {
  std::array<std::size_t, 3> columns{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    columns[axis] = std::ranges::find(cells, std::string(1, "xyz"[axis])) - cells.begin();
    if (columns[axis] == cells.size()) return std::nullopt;
  }
  return columns;
}

}  // namespace

std::vector<vec3> read_route(ByteView bytes, std::string_view file) {
  std::string text = decode_text(bytes, kWesternCodePage);
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  std::erase(text, '\x1A');
  const std::vector<std::string> lines = split(text, '\n');
  std::optional<std::array<std::size_t, 3>> columns;
  std::size_t first = 0;
  // Whatever stands above a header is a title.
  for (std::size_t i = 0; i < lines.size() && !columns; ++i) {
    columns = header_columns(
        cells_of(trim(lines[i]).starts_with('#') ? trim(lines[i]).substr(1) : lines[i], separator_of(lines[i])));
    if (columns) first = i + 1;
  }

  std::vector<vec3> points;
  for (std::size_t i = first; i < lines.size(); ++i) {
    const char separator = separator_of(columns ? lines[first - 1] : lines[i]);
    const Cells cells = cells_of(lines[i], separator);
    // A spreadsheet's #REF! among numbers is a broken row, not a remark.
    const bool is_row =
        separator != ' ' && cells.size() >= 3 && !cells[0].starts_with("# ") && number_in(cells.back(), separator);
    const bool is_comment = !cells.empty() && cells[0].starts_with('#') && !is_row;
    const bool has_digits = lines[i].find_first_of("0123456789") != std::string::npos;
    if (cells.empty() || is_comment || (!has_digits && points.empty()) || header_columns(cells)) continue;
    const auto fail = [&](std::string_view problem) { throw Error(file, fmt::format("line {}: {}", i + 1, problem)); };
    if (!columns && cells.size() != 3)
      fail(fmt::format("{} values, not 3; put a header x,y,z above the columns to use", cells.size()));
    vec3& point = points.emplace_back();
    for (int axis = 0; axis < 3; ++axis) {
      const std::size_t column = columns ? (*columns)[axis] : axis;
      const std::string cell = column < cells.size() ? cells[column] : "";
      const std::optional<float> value = number_in(cell, separator);
      if (!value) fail(fmt::format("{} is \"{}\", not a number such as -12.5", "xyz"[axis], cell));
      point[axis] = *value;
    }
  }
  if (points.size() < 3 || points.size() > limits::kRoutePoints) {
    throw Error(file,
                fmt::format("a route needs from 3 to {} points, and this has {}", limits::kRoutePoints, points.size()));
  }
  return points;
}

}  // namespace paddock
