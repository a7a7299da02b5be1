#pragma once

#include <optional>

#include "base/warnings.h"
#include "kartrider/one_s.h"
#include "model/course.h"

namespace paddock::kartrider {

/// Walks the roads that a `course` element names. Gives nothing if one of them is missing or unusable, and then says
/// why in `problem`.
std::optional<Course> build_course(const one_s::TrackContainer& track, const XmlElement& course, std::string& problem);

}  // namespace paddock::kartrider
