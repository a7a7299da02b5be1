#pragma once

#include "paddock/passes/rails.h"

namespace paddock {

/// The edges from which a shape falls away on both sides, or is level on one: the top line of a pipe, the lips of a
/// bar. It goes by shared corners, and so suits one object that was modelled as a rail.
std::vector<Edge> crests_of(std::span<const Triangle> faces);

}  // namespace paddock
