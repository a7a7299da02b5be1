#pragma once

#include "paddock/compare/difference.h"
#include "paddock/scene/scene.h"

namespace paddock {

/// The gates in the order in which a walk from the start meets them, with the first way first at each fork. Unlike
/// their numbers, that order is the same for any two courses that mean the same.
std::vector<Index> gates_in_walking_order(const Course& course);

bool lines_alike(std::span<const Pose> a, std::span<const Pose> b);

/// The gates, how they follow one another, and the centre lines.
void compare_gates(const Course& before, const Course& after, Differences& differences);

/// The course, markers, rails, fog, minimap, kart, joints and settings: all of a scene that lies outside its nodes.
void compare_gameplay(const Scene& before, const Scene& after, Differences& differences);

}  // namespace paddock
