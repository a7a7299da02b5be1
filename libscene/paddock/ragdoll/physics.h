#pragma once

#include <memory>

#include "paddock/ragdoll/figure.h"

namespace paddock::dismount {

/// The figure and the stairs in the Open Dynamics Engine, made to behave as that of 2003 did (sections 2, 5 and 6).
class Physics {
 public:
  struct Touch {
    bool stairs = false, ground = false;
  };

  /// The figure must outlive it.
  explicit Physics(const Figure& figure);
  Physics(const Physics&) = delete;
  Physics& operator=(const Physics&) = delete;
  ~Physics();

  /// At the part's centre, during the next step.
  void push(std::size_t part, dvec3 force);
  /// Call it before each step. Returns what each part touches. Throws Error if there are too many contacts.
  std::vector<Touch> find_contacts();
  /// Throws Error if the figure flies apart.
  void step();

  Placement placement(std::size_t part) const;
  /// What the score goes by: the lengths of the velocity and the angular velocity, added.
  double speed(std::size_t part) const;

 private:
  struct World;
  const Figure& figure_;
  std::unique_ptr<World> world_;
};

}  // namespace paddock::dismount
