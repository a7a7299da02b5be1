#pragma once

#include "paddock/scene/course.h"

/// Where the ways of a branch join, the game keeps one centre line for the last stretches of them all: the first way's.
/// A racer respawns at the start of that line, whichever way it came.
namespace paddock::kartrider {

/// Gives a way whose last stretch has a line of its own one more gate, just before the join, so that only the few steps
/// after that gate go by the first way's line. A line that is only the reader's copy of the first way's, as in
/// `original`, needs none. Returns the numbers of the gates that have so kept their lines.
std::vector<std::string> fit_lines_to_joins(Course& course, const Course& original);

/// As the game will.
void share_lines_at_joins(Course& course);

}  // namespace paddock::kartrider
