#pragma once

#include <optional>
#include <string>
#include <vector>

#include "paddock/scene/scene.h"

/// Stair Dismount 1.0.3. All of it is in the game's axes, with Z up, and in doubles: the fall is chaotic, and gives the
/// game's score only from the game's very numbers. Sections are those of docs/formats/dismount-simulation.md.
namespace paddock::dismount {

using glm::dquat;

struct Placement {
  dvec3 position{0};
  dquat rotation{1, 0, 0, 0};
};

enum class SoundClass : std::uint8_t { head, trunk, limb };

struct Part {
  std::string name;
  std::string title;  ///< In English, where the name is the game's Finnish.
  std::uint32_t node = 0;
  Placement start;
  bool is_ball = false;
  dvec3 size{1};  ///< Whole edges, or the diameter.
  double mass = 1;
  double weight = 1;  ///< In the score.
  SoundClass sound = SoundClass::limb;
};

struct Link {
  std::size_t part1 = 0, part2 = 0;
  dvec3 anchor{0};
  std::optional<dvec3> axis;        ///< Of a hinge.
  std::optional<double> low, high;  ///< Radians.
};

/// A ragdoll, standing at the top of the stairs.
struct Figure {
  /// From a scene with bodies, at any scale. Throws Error if they cannot be simulated.
  explicit Figure(const Scene& scene);

  /// By its name or its title in any letter case, with or without spaces; for an empty name, the heaviest. Throws
  /// Error.
  std::size_t find(const std::string& name) const;

  std::vector<Part> parts;  ///< In the order of their IDs.
  std::vector<Link> links;
};

/// A fixed box, aligned with the axes.
struct Block {
  dvec3 size, centre;
};

/// The twelve steps and the platform. The ground is the plane z = 0.
std::vector<Block> stairs();

/// In a Scene's axes.
Placement with_y_up(const Placement& placement);

}  // namespace paddock::dismount
