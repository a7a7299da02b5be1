#include "play/search_list.h"

#include <fmt/core.h>

#include <algorithm>

#include "paddock/base/text.h"
#include "play/menu.h"

namespace paddock::play {
namespace {

constexpr float kLine = 19, kHead = 50, kMargin = 10, kCellText = 15;

}  // namespace

SearchList::SearchList(std::vector<Column> columns, std::vector<Row> rows)
    : columns_(std::move(columns)), rows_(std::move(rows)) {
  float total = 0;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (std::ranges::all_of(rows_, [&](const Row& row) { return row.cells[i].empty(); })) columns_[i].share = 0;
    total += columns_[i].share;
  }
  for (Column& column : columns_) column.share /= std::max(total, 1e-6F);
  for (const Row& row : rows_) folded_rows_.push_back(fold_case(repair_utf8(join(row.cells, " "))));
  find_matches();
}

std::string SearchList::title_of(const std::string& id) const {
  const auto row = std::ranges::find(rows_, id, &Row::id);
  return row != rows_.end() ? row->cells.front() : id.empty() ? "None" : id;
}

void SearchList::clear_search() {
  search_.clear();
  find_matches();
}

void SearchList::find_matches() {
  const std::vector<std::string> words = split(fold_case(search_), ' ');
  matches_.clear();
  place_before_ = -1;
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    const auto is_in_row = [&](const std::string& word) { return folded_rows_[i].find(word) != std::string::npos; };
    if (std::ranges::all_of(words, is_in_row)) matches_.push_back(i);
  }
}

void SearchList::take_typing(const Input& input) {
  constexpr std::size_t kLongestSearch = 80;
  const std::string before = search_;
  if (input.repeats(Button::back) && is_searching()) {
    const auto starts_a_letter = [](char byte) { return (byte & 0xC0) != 0x80; };
    search_.erase(std::find_if(search_.rbegin(), search_.rend(), starts_a_letter).base() - 1, search_.end());
  }
  if (search_.size() < kLongestSearch)
    search_ += repair_utf8(is_searching() ? std::string_view(input.typed) : trim(input.typed));
  if (search_ != before) find_matches();
}

void SearchList::draw_cells(Display& display, vec2 at, float width, const std::vector<std::string>& cells,
                            raster::Color color) const {
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (columns_[i].share > 0)
      display.write_within(at, columns_[i].share * width - kMargin, kCellText, cells[i], color);
    at.x += columns_[i].share * width;
  }
}

std::string SearchList::show(Display& display, const Input& input, vec2 corner, vec2 size, const std::string& chosen,
                             int steps) {
  take_typing(input);
  const std::ptrdiff_t count = std::ssize(matches_);
  const auto lines = static_cast<std::ptrdiff_t>((size.y - kHead - kMargin / 2) / kLine);
  Display::fill(corner, corner + size);
  display.write(corner + vec2(kMargin, 6), 16, is_searching() ? "Search: " + search_ + "_" : "Type to search",
                is_searching() ? kYellow : kGrey);
  display.write(corner + vec2(size.x - kMargin, 7), 14, fmt::format("{} of {}", count, rows_.size()), kGrey, 1);
  if (count == 0) return chosen;

  // What is chosen may be in no row, and then stays until the player does something.
  const bool is_listed = std::ranges::count(rows_, chosen, &Row::id) > 0;
  std::ptrdiff_t place =
      std::ranges::find(matches_, chosen, [&](std::size_t row) { return rows_[row].id; }) - matches_.begin();
  const int pages = (input.repeats(Button::page_down) ? 1 : 0) - (input.repeats(Button::page_up) ? 1 : 0);
  place = std::clamp<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(turned(place % count, steps, count)) + pages * lines,
                                     0, count - 1);

  // The wheel may scroll the chosen row out of sight, until another is chosen.
  if (place != place_before_) first_shown_ = std::clamp(first_shown_, place - lines + 1, place);
  first_shown_ -= 3 * std::lround(input.wheel);
  first_shown_ = std::clamp<std::ptrdiff_t>(first_shown_, 0, std::max<std::ptrdiff_t>(count - lines, 0));

  std::vector<std::string> titles;
  for (const Column& column : columns_) titles.push_back(column.title);
  draw_cells(display, corner + vec2(kMargin, kHead - kLine - 2), size.x - kMargin, titles, kGrey);
  for (std::ptrdiff_t i = first_shown_; i < std::min(first_shown_ + lines, count); ++i) {
    const vec2 at = corner + vec2(0, kHead + kLine * static_cast<float>(i - first_shown_));
    if (input.was_pressed(Button::click) && is_within(display.mouse(), at, {size.x, kLine})) place = i;
    if (i == place) Display::fill(at + vec2(4, 0), at + vec2(size.x - 4, kLine), kChosenRow, 4);
    draw_cells(display, at + vec2(kMargin, 2), size.x - kMargin, rows_[matches_[i]].cells,
               i == place ? kYellow : kWhite);
  }
  place_before_ = place;
  const bool is_left_alone = steps == 0 && pages == 0 && !is_searching() && !input.was_pressed(Button::click);
  return !is_listed && is_left_alone ? chosen : rows_[matches_[place]].id;
}

}  // namespace paddock::play
