#pragma once

#include "play/display.h"

namespace paddock::play {

/// A table of things of which one is chosen. Typing narrows it to the rows that have all the typed words.
class SearchList {
 public:
  struct Column {
    std::string title;
    float share = 1;  ///< Of the width.
  };
  struct Row {
    std::string id;
    std::vector<std::string> cells;
  };

  /// A column that is empty in every row is left out.
  SearchList(std::vector<Column> columns, std::vector<Row> rows);

  std::size_t size() const { return rows_.size(); }
  /// The first cell of its row.
  std::string title_of(const std::string& id) const;
  bool is_searching() const { return !search_.empty(); }
  void clear_search();

  /// Takes what is typed, the page keys and the mouse, and `steps` up or down. Returns the id that is chosen then.
  std::string show(Display& display, const Input& input, vec2 corner, vec2 size, const std::string& chosen, int steps);

 private:
  void take_typing(const Input& input);
  void find_matches();
  void draw_cells(Display& display, vec2 at, float width, const std::vector<std::string>& cells,
                  raster::Color color) const;

  std::vector<Column> columns_;
  std::vector<Row> rows_;
  std::vector<std::string> folded_rows_;
  std::string search_;
  std::vector<std::size_t> matches_;
  std::ptrdiff_t first_shown_ = 0, place_before_ = -1;
};

}  // namespace paddock::play
