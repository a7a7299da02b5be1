#pragma once

#include "paddock/passes/height_map.h"
#include "paddock/scene/verdict.h"

namespace paddock {

/// Finds out whether a course can be driven. A centre line may run through obstacles, so a wall on it counts only if
/// there is no way round on the ground nearby, and no leap over it from a ledge. Where the line is clear it is trusted,
/// even through the air.
class Passage {
 public:
  /// Both must outlive it, and the scene must have a course.
  Passage(const ClassifiedScene& classified, const HeightMap& ground);

  /// Where the way from the gate of `section` to that of `next` ends, if it does.
  std::optional<vec3> blockage(const Section& section, const Section& next) const;

  bool meets_a_wall(vec3 from, vec3 to) const { return walls_.is_pierced(from, to); }

 private:
  struct Scale;

  void add_samples(const Section& section, std::optional<vec3> end, const Scale& scale,
                   std::vector<vec3>& samples) const;
  bool is_inside_an_obstacle(std::span<const vec3> line, std::size_t reached, const Scale& scale) const;
  bool is_clear(vec3 from, vec3 to, const Scale& scale) const;
  bool finds_leap(std::span<const vec3> line, std::size_t& reached, const Scale& scale) const;
  bool finds_way_round(std::span<const vec3> line, std::size_t& reached, const Scale& scale) const;

  const HeightMap& ground_;
  HeightMap walls_;
  float usual_reach_ = 0;  ///< Of the smaller gates. Some are many times the width of their road.
};

}  // namespace paddock
