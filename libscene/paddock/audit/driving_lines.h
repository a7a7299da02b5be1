#pragma once

#include "paddock/audit/audit.h"
#include "paddock/passes/height_map.h"

namespace paddock {

/// Holds the lines of a game's own computer drivers against a scene. The game's drivers do get round, so a finding is
/// most likely a fault in how Paddock has read the course or the ground.
class DrivingLineAudit {
 public:
  /// The scene must outlive it.
  explicit DrivingLineAudit(const ClassifiedScene& classified);

  /// `points` are in the scene's own units.
  std::vector<Finding> check(const std::string& name, std::span<const vec3> points) const;

 private:
  void check_gates(const Course& course, const std::string& name, std::span<const vec3> points,
                   std::vector<Finding>& findings) const;
  void check_ground(const std::string& name, std::span<const vec3> points, std::vector<Finding>& findings) const;

  const Scene& scene_;
  HeightMap ground_;
  float metre_;
};

}  // namespace paddock
