#include "paddock/io/route_file.h"

#include <algorithm>

#include "paddock/base/error.h"
#include "paddock/base/text.h"
#include "paddock/io/encoding.h"

namespace paddock {
namespace {

using Cells = std::vector<std::string>;

char separator_of(std::string_view line) {
  for (const char candidate : {'\t', ';', '|'}) {
    if (line.find(candidate) != std::string_view::npos) return candidate;
  }
  // In "36 0 -18,5" the comma is a decimal one.
  std::vector<std::string> words = split(trim(line), ' ');
  for (std::string& word : words) std::ranges::replace(word, ',', '.');
  const auto is_number = [](const std::string& word) {
    return !word.ends_with('.') && !word.starts_with('.') && parse_number(word);
  };
  return line.find(',') == std::string_view::npos || (words.size() == 3 && std::ranges::all_of(words, is_number)) ? ' '
                                                                                                                  : ',';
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

struct RouteHeader {
  std::array<std::size_t, 3> columns{0, 1, 2};
  std::size_t cells = 3;
  char separator = ',';
};

/// An axis may have its unit after it, as in "X (m)".
std::optional<RouteHeader> header_in(std::string_view line) {
  RouteHeader header{.separator = separator_of(line)};
  Cells cells = cells_of(trim(line).starts_with('#') ? trim(line).substr(1) : line, header.separator);
  if (header.separator == ' ')
    std::erase_if(cells, [](const std::string& cell) { return cell.starts_with('(') || cell.starts_with('['); });
  header.cells = cells.size();
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::string name(1, "xyz"[axis]);
    const auto has_unit = [&](const std::string& cell) {
      return cell.starts_with(name) && cell.find_first_of(" ([_/") == 1;
    };
    const auto exact = std::ranges::find(cells, name);
    header.columns[axis] = (exact != cells.end() ? exact : std::ranges::find_if(cells, has_unit)) - cells.begin();
    if (header.columns[axis] == cells.size()) return std::nullopt;
  }
  return header;
}

bool starts_like_a_number(const std::string& cell) {
  const std::size_t first = cell.find_first_not_of("+-.");
  return first != std::string::npos && cell[first] >= '0' && cell[first] <= '9';
}

/// What a spreadsheet or a script leaves where a number failed.
bool is_failed_number(const std::string& cell) {
  constexpr std::array<std::string_view, 17> kWords{"n/a",   "none",    "null",    "#n/a",   "#nv",   "#n/d",
                                                    "#ref!", "#value!", "#div/0!", "#name?", "#num!", "#null!",
                                                    "nan",   "-nan",    "inf",     "-inf",   "na"};
  return std::ranges::count(kWords, cell) > 0 || cell.starts_with("err:");
}

bool is_remark(const Cells& cells, char separator) {
  if (!cells[0].starts_with('#') || is_failed_number(cells[0])) return false;
  // Spreadsheets in other languages have words of their own, which end in the same marks.
  const bool may_be_a_value = cells[0].find(' ') == std::string::npos && separator != ' ' && cells.size() >= 3;
  return !may_be_a_value || !(cells[0].ends_with('!') || cells[0].ends_with('?') || starts_like_a_number(cells[1]) ||
                              cells[1].starts_with('#'));
}

/// A title may hold a number or two, as in "Level 1 route".
bool is_title(const Cells& cells, char separator) {
  const auto is_value = [](const std::string& cell) {
    return starts_like_a_number(cell) || is_failed_number(cell) || cell.starts_with('#');
  };
  const auto values = std::ranges::count_if(cells, is_value);
  if (cells.size() == 1) return !is_failed_number(cells[0]) && !parse_number(cells[0]);
  if (separator != ' ' && cells.size() == 3 && values > 0) return false;
  return values < 2 || (separator == ' ' && !is_value(cells[0]));
}

/// The header, and the number of the line after it. Whatever stands above it is a title, unless it is a point.
std::pair<std::optional<RouteHeader>, std::size_t> find_header(std::span<const std::string> lines) {
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (const std::optional<RouteHeader> header = header_in(lines[i])) return {header, i + 1};
    const Cells cells = cells_of(lines[i], separator_of(lines[i]));
    if (cells.size() >= 3 &&
        std::ranges::all_of(cells, [](const std::string& cell) { return number_in(cell, ';').has_value(); }))
      break;
  }
  return {std::nullopt, 0};
}

}  // namespace

std::vector<vec3> read_route(ByteView bytes, std::string_view file) {
  // A spreadsheet saves its titles in the system's code page, whichever that is. Only the numbers matter.
  std::string text = decode_text(text_bytes(decode_ascii_of(bytes)), kUtf8Only, file);
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  std::erase(text, '\x1A');
  const std::vector<std::string> lines = split(text, '\n');
  const auto [header, first] = find_header(lines);
  const RouteHeader layout = header.value_or(RouteHeader());

  std::vector<vec3> points;
  for (std::size_t i = first; i < lines.size(); ++i) {
    const char separator = header ? header->separator : separator_of(lines[i]);
    const Cells cells = cells_of(lines[i], separator);
    if (cells.empty() || is_remark(cells, separator) || header_in(lines[i])) continue;
    const bool has_digits = lines[i].find_first_of("0123456789") != std::string::npos;
    if (points.empty() && is_title(cells, separator) && !(header && has_digits)) continue;
    const auto fail = [&](std::string_view problem) { throw Error(file, fmt::format("line {}: {}", i + 1, problem)); };
    if (!header && cells.size() != 3)
      fail(fmt::format("{} values, not 3; put a header x,y,z above the columns to use", cells.size()));
    if (cells.size() > layout.cells && number_in(cells[layout.cells], separator)) {
      fail(fmt::format("{} values under a header of {}; write fractions with a point, or separate the values with ;",
                       cells.size(), layout.cells));
    }
    vec3& point = points.emplace_back();
    for (int axis = 0; axis < 3; ++axis) {
      const std::size_t column = layout.columns[axis];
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
