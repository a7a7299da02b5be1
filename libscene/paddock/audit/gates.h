#pragma once

#include "paddock/audit/passage.h"

/// Slips in the placing of gates.
namespace paddock {

/// Where its line begins, if it has no faces.
vec3 middle_of_gate(const Section& section);

/// Pairs at which the course doubles back, and would run smoothly if they changed places.
std::vector<std::pair<Index, Index>> find_swapped_gates(const Course& course);

struct GapBesideGate {
  vec3 middle{0};
  float width = 0;
};

/// Measures the road across each gate. The road is the ground of the class on which the gate stands, as far as a wall,
/// an edge or another class.
class RoadWidths {
 public:
  /// All must outlive it, and the scene must have a course.
  RoadWidths(const ClassifiedScene& classified, const HeightMap& ground, const Passage& passage);

  /// Road on which a kart can drive past the gate, and meet no other in its place.
  std::optional<GapBesideGate> gap_beside(Index gate) const;
  /// How far its lower edge hangs over a road that runs on beneath it, if a kart fits through there.
  std::optional<float> gap_beneath(Index gate) const;

 private:
  struct Road;

  std::optional<Road> road_under(const Section& section) const;
  std::optional<vec3> step(const Road& road, vec3 from, vec3 offset) const;
  bool can_pass(const Road& road, Index gate, vec3 point) const;

  const Course& course_;
  const HeightMap& ground_;
  const Passage& passage_;
  float metre_;
  std::vector<HeightMap> ground_by_class_;
  std::vector<std::vector<Index>> alternatives_;  ///< For each gate, those that count in its place, and itself.
};

}  // namespace paddock
