#pragma once

#include "paddock/scene/verdict.h"

namespace paddock {

/// The figures of docs/formats/skate-grind.md, section 5. Lengths are in inches.
struct RailSettings {
  /// The height of the normal above which a face is a top, and down to whose negative it is a wall.
  double steepest_top = 0.65;
  /// An edge that is shorter, or that rises by more than this share of its length, is no lip.
  double shortest_edge = 1, steepest_edge = 0.7;
  /// An edge under this length is probed only in its middle.
  double short_edge = 12;
  /// The cosine of the sharpest turn at which two lips are joined.
  double sharpest_turn = 0.82;
  double shortest_rail = 24;
  /// A choice: the upper edge of a wall that is only a sheet is a lip too.
  bool takes_sheets = true;
};

/// Finds the lips of solid faces, of which `metre` make a metre, and joins them. The rails have no names.
std::vector<Rail> find_rails(std::vector<Triangle> solid, float metre, const RailSettings& settings = {});

/// For one object, in metres, that its author calls a rail: the lines along its top.
std::vector<Rail> rails_on_top_of(std::span<const Triangle> shape);

using Edge = std::array<vec3, 2>;

/// Joins the edges of a drawn line wherever exactly two end at one point, however sharply it turns there.
std::vector<Rail> rails_along(std::span<const Edge> edges);

/// Adds those of the scene's solid faces, but for any along which it has a rail already. Throws Error past the limit.
void add_found_rails(ClassifiedScene& classified);

}  // namespace paddock
