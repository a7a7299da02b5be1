#pragma once

#include <optional>

#include "paddock/base/warnings.h"
#include "paddock/formats/one_s/one_s.h"
#include "paddock/scene/scene.h"

namespace paddock::kartrider {

/// In a course that Paddock has written, a road element is called this and then its author's number for the gate.
constexpr std::string_view kEditedGate = "gate";

/// The game lays it out behind the first gate. It has yet to be put on the ground.
std::vector<Pose> start_grid_of(const Course& course);

/// Acts on the game's own words in the course, if there is one.
void interpret_course(Scene& scene);

/// Each stretch is now entered by the gate that it used to lead to. The first stretch stays the first. Every section
/// must have one after it and one before.
Course turned_round(const Course& course);
/// The same, but it begins at the gate `start`.
Course turned_round(const Course& course, Index start);

/// Walks the roads that a `course` element names, and with `turn_round` makes them a race the other way. Gives nothing
/// if one of them is missing or unusable, and then says why in `problem`.
std::optional<Course> build_course(const one_s::TrackContainer& track, const XmlElement& course, bool turn_round,
                                   std::string& problem);

}  // namespace paddock::kartrider
