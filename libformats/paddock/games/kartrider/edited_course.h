#pragma once

#include "paddock/formats/one_s/one_s.h"
#include "paddock/scene/course.h"

namespace paddock::kartrider {

/// Whether they have the same gates and centre lines, but for rounding.
bool courses_alike(const Course& a, const Course& b);

/// A road with an element for each gate, and the XML that walks it.
struct WrittenCourse {
  one_s::TrackObject road;
  std::vector<XmlElement> steps;
};

/// Throws Error unless the gates form one ring, whose branches each join again.
WrittenCourse write_course(const Course& course, const std::string& road_name);

}  // namespace paddock::kartrider
