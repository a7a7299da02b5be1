#pragma once

#include <optional>
#include <string>
#include <vector>

#include "paddock/base/math.h"

namespace paddock {

/// A place and a heading, in world space. Both directions have unit length.
struct Pose {
  vec3 position{0};
  vec3 forward{0, 0, 1};
  vec3 up = kUp;
};

/// A gate and the stretch of road that follows it.
struct Section {
  std::string name;
  std::string tag;  ///< The game's own word for what happens here.
  std::vector<Triangle> gate;
  vec3 normal{0, 0, 1};     ///< The way in which the gate is driven through.
  std::vector<Pose> line;   ///< Never empty. It shows progress, and need not join the next or avoid obstacles.
  std::vector<Index> next;  ///< More than one at a branch; the first is the main line.
  /// What its author called it, as in "gate 7.5". Nothing for a gate that nobody has numbered.
  std::optional<double> number;
  bool line_floats = false;  ///< It runs through the middles of the gates, and has yet to be put on the ground.

  /// A racer is carried to the next gate, and does not drive there. The simulation goes by the same word.
  bool warps() const;
};

/// How far over and under a place to look for the ground.
struct GroundSearch {
  float above = 0;
  float below = 0;
};

struct Course {
  std::vector<Section> sections;  ///< The first is the start.
  Index finish = 0;               ///< The gate that ends the last lap; not 0 on a point-to-point track.
  std::optional<int> laps;
  std::vector<Pose> grid;      ///< Starting places, pole position first.
  bool route_guessed = false;  ///< The centre lines were derived, not read.
  bool from_rules = false;     ///< As for a Marker.
  /// How the game puts the grid on the ground, in the source's units. Without it, the start gate's size decides.
  std::optional<GroundSearch> grid_search;
};

/// The number by which a user knows a gate: its author's, or else its index.
std::string gate_label(const Course& course, Index gate);
/// The same for all the gates, if the first has the lowest and no two have the same. Otherwise their indexes.
std::vector<double> distinct_gate_numbers(const Course& course);

/// Half a gate's diagonal. Units differ between games, so the course's own size says what is near.
float reach_of(const Section& section);

/// Two rows of places behind the start, for a course that gives none.
std::vector<Pose> grid_behind(const Section& start);

/// The sections met from the start when the first way is taken at each branch.
std::vector<Index> main_line(const Course& course);
/// Along the main line, without the gaps between sections.
double main_line_length(const Course& course);

}  // namespace paddock
