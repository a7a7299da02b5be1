#pragma once

#include <optional>
#include <string>

namespace paddock {

/// How a game's own menus show a scene, in the game's language. What the game does not say is empty.
struct MenuEntry {
  std::string title;
  std::string theme;  ///< The title of a track's theme.
  std::string mode;   ///< The game's word for the kind of race, such as "speed" or "item".
  std::optional<int> difficulty;

  bool operator==(const MenuEntry&) const = default;
};

/// Nothing unless it is a small whole number.
inline std::optional<int> as_difficulty(std::optional<double> number) {
  constexpr double kHighest = 1000;
  const bool fits = number && *number >= 0 && *number <= kHighest && *number == static_cast<int>(*number);
  return fits ? std::optional(static_cast<int>(*number)) : std::nullopt;
}

}  // namespace paddock
