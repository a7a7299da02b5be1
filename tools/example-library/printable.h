#pragma once

#include <algorithm>
#include <string>

/// Names come from the game, so they may hold characters that would command a terminal.
inline std::string printable(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  return text;
}
