#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "paddock/base/math.h"

struct pdk_rail_set;

namespace paddock {

/// A line along which one can grind: the top of a bar, or the lip of a ledge. It is in world space, and is kept apart
/// from the faces.
struct Rail {
  std::string name;
  std::vector<vec3> points;  ///< At least two.
  bool closed = false;       ///< Its last point leads back to its first.
};

double length_of(const Rail& rail);
double length_of(std::span<const Rail> rails);

/// For the runtime's queries. Throws Error if they are too many.
std::shared_ptr<const pdk_rail_set> make_rail_set(std::span<const Rail> rails);

}  // namespace paddock
